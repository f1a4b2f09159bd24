import { directRoute } from "./page.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { Line } from "../../assets/shell/direct.js";

function openLine() {
  const [requests, shown, failures] = [directRoute(), [], []];
  const line = new Line((...both) => shown.push(both), ({ message }) => failures.push(message));
  const ask = (...questions) => questions.forEach((each) => line.ask({ name: "forest", token: "t" }, each));
  return { line, ask, requests, shown, failures };
}

test("of the questions that wait, only the newest is asked", async () => {
  const { ask, requests, shown } = openLine();
  ask(1, 2, 3);
  assert.equal(requests.length, 1);
  await requests[0].answer("one");
  await requests[1].answer("three");
  assert.deepEqual(shown, [["one", 1], ["three", 3]]);
  assert.equal(requests.length, 2);
  assert.equal(globalThis.document.documentElement.dataset.drawing, "0");
});

test("a dropped question's answer is never shown, and a later one's is", async () => {
  const { line, ask, requests, shown } = openLine();
  ask(1, 2);
  line.drop();
  ask(3);
  await requests[0].answer("one");
  await requests[1].answer("three");
  assert.deepEqual(shown, [["three", 3]]);
});

test("the line goes on after a refusal, a withdrawn offer and a lost connection", async () => {
  const { ask, requests, shown, failures } = openLine();
  ask(1, 2);
  await requests[0].answer(null, 403);
  await requests[1].answer(null, 204);
  ask(3, 4);
  await requests[2].disconnect();
  await requests[3].answer("four");
  assert.deepEqual(shown, [["four", 4]]);
  assert.equal(failures.length, 1);
  assert.match(failures[0], /lost touch/);
});
