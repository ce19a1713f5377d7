'use strict';

// Whole milliseconds on the monotonic clock, rounded down so that an ask never seems later than it was.
const now = () => Math.floor(performance.now());
const DRIFT = 0.02;

/** One turn. `signal` aborts when the work should finish; `isValid()` says whether it may still act. */
class Turn {
  #deadline = null;
  #ended = false;
  #stop = new AbortController();

  constructor(token) {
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
 * Calls `await work(turn)` for each of the node's turns, over one stream. Resolves after a goodbye, which aborting
 * `leaving` asks for. Rejects if the stream breaks. Either way, no work runs by then.
 */
async function participate(client, work, leaving) {
  const stream = client.participate();
  const ask = () => stream.write({ ask: { echo: now() } });
  const leave = () => stream.write({ leave: {} });
  let turn, working, askEvery, asking, askingSoon;

  // The work begins with the first answer, which may already be too late for it.
  async function run(own) {
    try {
      if (own.isValid() && !own.signal.aborted) await work(own);
    } catch (error) {
      if (!own.signal.aborted) stream.write({ resign: { token: own.token, failure: String(error) } });
    }
    own.end();
    stream.write({ stopped: { token: own.token } });
  }

  leaving.addEventListener('abort', leave);
  try {
    for await (const { attached, elected, remaining, draining, revoked } of stream) {
      if (attached) {
        askEvery = attached.askEveryMillis;
        asking = setInterval(() => {
          turn?.isValid(); // Aborts the signal at the deadline, if the node has fallen silent.
          ask();
        }, askEvery);
      } else if (elected) {
        turn = new Turn(elected.token);
        working = undefined;
        ask();
      } else if (remaining && remaining.token === turn?.token) {
        turn.extend(remaining.echo, remaining.millis);
        // A renewal is overdue. Hear of it as soon as it comes.
        clearTimeout(askingSoon);
        if (remaining.millis < 3 * askEvery) askingSoon = setTimeout(ask, 10);
        working ??= run(turn);
      } else if (draining || revoked) {
        if (draining) turn.drain();
        else turn.end();
        working ??= run(turn);
      }
    }
  } finally {
    leaving.removeEventListener('abort', leave);
    clearInterval(asking);
    clearTimeout(askingSoon);
    turn?.end();
    await working;
  }
}

module.exports = { participate };
