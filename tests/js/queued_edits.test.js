import { directRoute, FOR_GOOD_MS, listener, LONG_ENOUGH_TO_REPEAT_MS, pass } from "./page.js";
import assert from "node:assert/strict";
import { test } from "node:test";
import { ColumnEdits } from "../../assets/data/edits.js";
import { Changes } from "../../assets/playground/changes.js";

const names = ({ edits }) => edits.map(({ name }) => name).join("");

test("each message about columns carries every edit that is not confirmed", () => {
  const { sent, send } = listener();
  const edits = new ColumnEdits(send);
  for (const name of "ab") edits.add({ name, used: false });
  edits.confirm(null);
  assert.equal(edits.pending.length, 2);
  edits.confirm(sent[0].edits[0].serial);
  pass(LONG_ENOUGH_TO_REPEAT_MS);
  assert.deepEqual(sent.map(names), ["a", "ab", "b"]);
  edits.confirm(sent[2].edits[0].serial);
  pass(FOR_GOOD_MS);
  assert.equal(sent.length, 3);
});

test("columns' serials rise, however fast the edits come", () => {
  const edits = new ColumnEdits(() => {});
  let last = 0;
  for (let click = 0; click < 50; click++) {
    edits.add({ name: "a", used: click % 2 === 0 });
    assert.ok(edits.pending[0].serial > last);
    edits.confirm((last = edits.pending[0].serial));
  }
});

function playground(applied) {
  const [{ sent, send }, shown, requests] = [listener(), [], directRoute()];
  const root = { isConnected: true, toggleAttribute: (_, isSending) => (root.isSending = isSending) };
  const changes = new Changes(root, send, (scene) => shown.push(scene), assert.ifError);
  const runEnds = (applied) => changes.update({ applied, scene: `after ${applied}`, address: {} });
  runEnds(applied);
  const serials = () => sent.map((message) => message.map(({ serial }) => serial));
  return { changes, root, sent, serials, shown, requests, runEnds };
}

test("a stroke is previewed while it goes on, and sent once when it ends", async () => {
  const { changes, root, sent, shown, requests, runEnds } = playground(0);
  changes.move({ do: "stroke", path: [1] });
  changes.move({ do: "stroke", path: [1, 2] });
  await requests[0].answer("a preview");
  assert.deepEqual([sent, shown.at(-1), root.isSending], [[], "a preview", true]);
  changes.finish();
  runEnds(1);
  await requests[1].answer("a late preview");
  pass(FOR_GOOD_MS);
  assert.deepEqual(sent, [[{ do: "stroke", path: [1, 2], serial: 1 }]]);
  assert.deepEqual([shown.at(-1), root.isSending], ["after 1", false]);
});

test("changes to a drawing go again in order until they are made, even after another page", () => {
  const first = playground(10);
  first.changes.make({ do: "stray" });
  first.changes.make({ do: "undo" });
  first.runEnds(11);
  pass(LONG_ENOUGH_TO_REPEAT_MS);
  first.root.isConnected = false;
  pass(FOR_GOOD_MS);
  assert.deepEqual(first.serials(), [[11], [11, 12], [12]]);
  const second = playground(11);
  assert.deepEqual(second.serials(), [[12]]);
  second.runEnds(12);
});
