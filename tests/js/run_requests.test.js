import { FOR_GOOD_MS, listener, LONG_ENOUGH_TO_REPEAT_MS, pass } from "./page.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { RunRequests } from "../../assets/shell/run_requests.js";

function after(end) {
  const { sent, send } = listener();
  const requests = new RunRequests(send);
  requests.follow({ again: null, echo: false, ...end });
  return { sent, requests };
}

test("a finished page asks for nothing", () => {
  const { sent, requests } = after({ run: 1 });
  pass(FOR_GOOD_MS);
  assert.deepEqual([sent, requests.isBusy], [[], false]);
});

test("an unfinished page asks when told to, ever less often, until a later run ends", () => {
  const { sent, requests } = after({ run: 1, again: 0.2 });
  pass(195);
  assert.deepEqual([sent, requests.isBusy], [[], true]);
  pass(5 + 3 * LONG_ENOUGH_TO_REPEAT_MS);
  assert.deepEqual(sent, [{ run: 1 }, { run: 1 }, { run: 1 }]);
  requests.follow({ run: 2, again: null, echo: false });
  pass(FOR_GOOD_MS);
  assert.deepEqual([sent.length, requests.isBusy], [3, false]);
});

test("a run that ends first cancels the request", () => {
  const { sent, requests } = after({ run: 1, again: 0.2 });
  requests.follow({ run: 2, again: 1, echo: false });
  pass(1000);
  assert.deepEqual(sent, [{ run: 2 }]);
});

test("an echo of the run on show neither asks anew nor ends the reminders", () => {
  const { sent, requests } = after({ run: 1, again: 0.2 });
  pass(200);
  requests.follow({ run: 1, again: 0.2, echo: true });
  pass(LONG_ENOUGH_TO_REPEAT_MS);
  assert.deepEqual(sent, [{ run: 1 }, { run: 1 }]);
});

test("an echo of a run that never arrived asks for the page again", () => {
  const { sent, requests } = after({ run: 5, echo: true });
  assert.deepEqual([sent, requests.isBusy], [[{ run: 5, missed: true }], true]);
});

test("Stop takes the place of the request for more", () => {
  const { sent, requests } = after({ run: 1, again: 0.2 });
  const stop = { run: 1, stop: true };
  requests.ask(stop);
  pass(LONG_ENOUGH_TO_REPEAT_MS);
  assert.deepEqual(sent, [stop, stop]);
});
