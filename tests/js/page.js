// As much of a browser as the delivery code touches. Import it before anything from assets/.
import { afterEach, beforeEach, mock } from "node:test";

globalThis.document = { documentElement: { dataset: {} }, addEventListener() {} };

const { setImmediate } = globalThis; // the real one, to wait for promises with
beforeEach(() => mock.timers.enable());
afterEach(() => mock.timers.reset());

/** In small steps, so that a timer which sets another is followed too. */
export function pass(milliseconds) {
  for (let passed = 0; passed < milliseconds; passed += 5) mock.timers.tick(5);
}

export const LONG_ENOUGH_TO_REPEAT_MS = 1500;
export const FOR_GOOD_MS = 60_000;

/** A `send` function that lists what it was given in `sent`. */
export function listener() {
  const sent = [];
  return { sent, send: (message) => sent.push(structuredClone(message)) };
}

/** Stands in for the direct route. Each request waits in the list until the test answers it. */
export function directRoute() {
  const requests = [];
  globalThis.fetch = (address, { body }) =>
    new Promise((resolve, reject) => {
      const settled = () => new Promise(setImmediate);
      const reply = (answer, status = 200) => resolve({ ok: status < 300, status, json: async () => answer });
      requests.push({
        question: JSON.parse(body),
        answer: (...given) => settled(reply(...given)),
        disconnect: () => settled(reject(new TypeError("Failed to fetch"))),
      });
    });
  return requests;
}
