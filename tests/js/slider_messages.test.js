import { FOR_GOOD_MS, listener, LONG_ENOUGH_TO_REPEAT_MS, pass } from "./page.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { LONGEST_WAIT_MS, SliderMessages, STILL_MS } from "../../assets/shell/slider_messages.js";

function sliders() {
  const { sent, send } = listener();
  const page = { sent, changes: () => sent.map(({ changes }) => changes) };
  page.messages = new SliderMessages(send, (isSending) => (page.isSending = isSending));
  page.move = (name, value) => {
    page.messages.put(name, value, "a drag");
    page.messages.rest();
  };
  page.answer = () => {
    page.messages.confirm(sent.at(-1).message);
    page.messages.pageDrawn();
  };
  return page;
}

test("one message is in flight, and only the newest value follows it", () => {
  const page = sliders();
  for (const n of [1, 2, 3]) page.move("trees", n);
  assert.deepEqual(page.changes(), [{ trees: 1 }]);
  page.answer();
  assert.deepEqual(page.changes(), [{ trees: 1 }, { trees: 3 }]);
  assert.equal(page.isSending, true);
  page.answer();
  pass(FOR_GOOD_MS);
  assert.equal(page.sent.length, 2);
  assert.equal(page.isSending, false);
});

test("a run that answers something else confirms nothing", () => {
  const { messages, move, sent } = sliders();
  move("trees", 1);
  move("m", 2);
  messages.confirm("an earlier message");
  messages.confirm(null);
  messages.pageDrawn();
  assert.equal(sent.length, 1);
  assert.deepEqual(messages.ahead(), { trees: 1, m: 2 });
});

test("a lost message goes again as the same message", () => {
  const { messages, sent, answer } = sliders();
  messages.redraw();
  pass(LONG_ENOUGH_TO_REPEAT_MS);
  assert.deepEqual(sent, [sent[0], sent[0]]);
  answer();
  pass(FOR_GOOD_MS);
  assert.equal(sent.length, 2);
});

test("a newer value interrupts a slow page, and brings what was not confirmed", () => {
  const { move, changes, sent } = sliders();
  move("trees", 1);
  move("m", 2);
  pass(LONGEST_WAIT_MS);
  assert.deepEqual(changes(), [{ trees: 1 }, { trees: 1, m: 2 }]);
  assert.notEqual(sent[0].message, sent[1].message);
});

test("on a slow page, every new draw is sent in just one message", () => {
  const { messages, move, changes, answer } = sliders();
  for (let click = 0; click < 3; click++) messages.redraw();
  move("trees", 5);
  pass(LONGEST_WAIT_MS);
  assert.deepEqual(changes(), [{ redraws: 1 }]);
  assert.deepEqual(messages.ahead(), { trees: 5 });
  answer();
  assert.deepEqual(changes(), [{ redraws: 1 }, { redraws: 2, trees: 5 }]);
});

test("a confirmed message does not wait for good on the page's end", () => {
  const page = sliders();
  page.move("trees", 1);
  page.messages.confirm(page.sent[0].message);
  assert.deepEqual(page.messages.ahead(), {});
  pass(LONGEST_WAIT_MS);
  assert.equal(page.isSending, false);
});

test("while a picture follows the hand, nothing goes until the hand is still", () => {
  const { messages, changes, sent } = sliders();
  for (const n of [1, 2, 3]) {
    messages.put("trees", n, "a drag");
    messages.restWhenStill();
    pass(STILL_MS - 50);
  }
  assert.deepEqual(sent, []);
  pass(50);
  assert.deepEqual(changes(), [{ trees: 3 }]);
  assert.equal(sent[0].gesture, "a drag");
});

test("closed sliders send their last value, and then fall silent", () => {
  const { messages, move, changes } = sliders();
  move("trees", 1);
  move("trees", 2);
  messages.close();
  pass(FOR_GOOD_MS);
  assert.deepEqual(changes(), [{ trees: 1 }, { trees: 2 }]);
});
