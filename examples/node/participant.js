'use strict';

// Whole milliseconds on the monotonic clock, rounded down so that an ask never seems later than it was.
const now = () => Math.floor(performance.now());
const DRIFT = 0.02;

/** One turn. `signal` aborts when the work should finish; `isValid()` says whether it may still act. */
class Turn {
  #deadline = null;
  #ended = false;
  #stop = new AbortController();

  constructor({ job, token }) {
    this.job = job;
    this.token = token;
    this.signal = this.#stop.signal;
  }

  isValid() {
    if (this.#deadline !== null && performance.now() >= this.#deadline) this.end();
    return this.#deadline !== null && !this.#ended;
  }

  extend(askedAt, millis) {
    this.isValid(); // A deadline that has passed stays passed.
    this.#deadline = Math.max(this.#deadline ?? 0, askedAt + millis * (1 - DRIFT));
  }

  drain() {
    this.#stop.abort();
  }

  end() {
    this.#ended = true;
    this.#stop.abort();
  }
}

/**
 * Calls `await work(turn)` for each turn at each job, over one stream. Resolves after a goodbye, which aborting
 * `leaving` asks for. Rejects if the stream breaks. Either way, no work runs by then.
 */
async function participate(client, work, leaving) {
  const stream = client.participate();
  const ask = () => stream.write({ ask: { echo: now() } });
  const leave = () => stream.write({ leave: {} });
  const turns = new Map(); // The latest at each job, until it is revoked.
  const working = new Set();
  let askEvery, asking, askingSoon;

  // The work begins with the first answer, which may already be too late for it.
  function start(turn) {
    if (turn.started) return;
    turn.started = true;
    const running = run(turn).finally(() => working.delete(running));
    working.add(running);
  }

  async function run(own) {
    const { job, token } = own;
    try {
      if (own.isValid() && !own.signal.aborted) await work(own);
    } catch (error) {
      if (!own.signal.aborted) stream.write({ resign: { job, token, failure: String(error) } });
    }
    own.end();
    stream.write({ stopped: { job, token } });
  }

  leaving.addEventListener('abort', leave);
  try {
    for await (const { attached, elected, remaining, draining, revoked } of stream) {
      if (attached) {
        askEvery = attached.askEveryMillis;
        asking = setInterval(() => {
          turns.forEach((turn) => turn.isValid()); // Aborts the signal at the deadline, if the node has fallen silent.
          ask();
        }, askEvery);
      } else if (elected) {
        turns.set(elected.job, new Turn(elected));
        clearTimeout(askingSoon); // Many turns may begin at once, and one answer serves them all.
        askingSoon = setTimeout(ask, 0);
      } else if (remaining?.millis > 0) {
        for (const turn of turns.values()) {
          turn.extend(remaining.echo, remaining.millis);
          start(turn);
        }
        // A renewal is overdue. Hear of it as soon as it comes.
        clearTimeout(askingSoon);
        if (remaining.millis < 3 * askEvery) askingSoon = setTimeout(ask, 10);
      } else if (draining || revoked) {
        const turn = turns.get((draining ?? revoked).job);
        if (draining) turn.drain();
        else turn.end();
        if (revoked) turns.delete(turn.job);
        start(turn);
      }
    }
  } finally {
    leaving.removeEventListener('abort', leave);
    clearInterval(asking);
    clearTimeout(askingSoon);
    turns.forEach((turn) => turn.end());
    await Promise.all(working);
  }
}

module.exports = { participate };
