'use strict';

const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const grpc = require('@grpc/grpc-js');
const loader = require('@grpc/proto-loader');
const { participate } = require('./participant');

// Tokens stay below 2^53, so a JavaScript number holds them exactly.
const definition = loader.loadSync('evenkeel/v1/leader.proto', {
  includeDirs: [path.join(__dirname, '../../proto/src/main/protobuf')],
  longs: Number,
  defaults: true,
});
const { LeaderService } = grpc.loadPackageDefinition(definition).evenkeel.v1;

const say = (line) => console.log(new Date().toISOString(), line);
const describe = (info) => (info.leader ? `${info.leader} leads, token ${info.token}` : 'no known leader');

/** Stands for the leader's job. A real one sends the token with each write. */
async function work(turn) {
  say(`working on ${turn.job} with token ${turn.token}`);
  while (turn.isValid() && !turn.signal.aborted) {
    await sleep(20);
  }
  say(`stopped ${turn.job} with token ${turn.token}, ${turn.isValid() ? 'drained' : 'lease lost'}`);
}

const commands = {
  async leader(client) {
    const info = await new Promise((resolve, reject) =>
      client.getLeader({}, { deadline: Date.now() + 5000 }, (error, info) => (error ? reject(error) : resolve(info))),
    );
    say(describe(info));
  },

  async watch(client) {
    for await (const info of client.watchLeader({})) say(describe(info));
  },

  async participate(client) {
    const leaving = new AbortController();
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => leaving.abort());
    while (!leaving.signal.aborted) {
      await participate(client, work, leaving.signal).catch((error) => {
        say(`not attached: ${error.details ?? error}`);
        return sleep(1000);
      });
    }
  },
};

const [command, endpoint = '127.0.0.1:7400'] = process.argv.slice(2);
if (!Object.hasOwn(commands, command)) {
  console.error('usage: node main.js leader|watch|participate [HOST:PORT]');
  process.exit(2);
}
const client = new LeaderService(endpoint, grpc.credentials.createInsecure(), {
  'grpc.max_reconnect_backoff_ms': 1000,
});
commands[command](client)
  .catch((error) => {
    console.error(`${endpoint}: ${error.details ?? error}`);
    process.exitCode = 1;
  })
  .finally(() => client.close());
