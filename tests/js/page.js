// As much of a browser as the delivery code touches. Import it before anything from assets/.

globalThis.document = { documentElement: { dataset: {} }, addEventListener() {} };

// A clock of our own, since the mock timers of Debian's Node 18 lose count of the time.
const timers = new Set();
let now = 0;
globalThis.setTimeout = (callback, wait) => {
  const timer = { callback, due: now + wait };
  timers.add(timer);
  return timer;
};
globalThis.clearTimeout = (timer) => timers.delete(timer);

export function pass(milliseconds) {
  for (let passed = 0; passed < milliseconds; passed++) {
    now++;
    for (const timer of timers) if (timer.due <= now && timers.delete(timer)) timer.callback();
  }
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
