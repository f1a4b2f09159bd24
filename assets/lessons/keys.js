// Takes presses from a clicker, the keyboard, Back and Next, and keeps the place in the address bar.
// Presses queue here and go one at a time, because Streamlit merges those that come during a run.
import { around } from "../shell/mount.js";
import { leaveFilledPanel } from "../shell/picture.js";
import { Reminder } from "../shell/reminder.js";
import { mirror } from "../shell/run_end.js";

/** @type {Record<string, number>} */
const WAYS = { ArrowLeft: -1, PageUp: -1, ArrowRight: 1, PageDown: 1 };
const OWNS_KEYS = "[aria-expanded=true], [role=dialog], .lx-glossary, [data-testid=stSidebar]";
const USES_ARROWS = "input:not([type=checkbox]), [role=slider], [data-testid=stButtonGroup], .st-key-lesson-picture .fx-root";
const GRACE_MS = 200; // for a run's receipt to be drawn after its end

/** @type {Press[]} */
const waiting = [];
const reminder = new Reminder();
/** @type {{ root: HTMLElement, send: Send<Press> } | null} */
let view = null;
/** @type {Timer} */
let retry;
let wasAnswered = false;
let count = 0;
const onLearnPage = () => location.pathname.endsWith("/learn");

function sendFirst() {
  clearTimeout(retry);
  if (!onLearnPage()) waiting.length = 0;
  view?.root.toggleAttribute("data-sending", waiting.length > 0);
  if (!waiting.length) return reminder.stop();
  const send = () => onLearnPage() && view?.send(waiting[0]);
  reminder.start(send);
  send();
}

/**
 * @param {Event} event
 * @param {number} way
 * @param {boolean} turns
 */
function press(event, way, turns) {
  event.preventDefault();
  event.stopPropagation();
  waiting.push({ id: `${performance.timeOrigin}-${++count}`, way, turns });
  if (waiting.length === 1) sendFirst();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const way = WAYS[event.key];
  if (!way || !onLearnPage() || event.altKey || event.ctrlKey || event.metaKey) return;
  // A clicker sends Page Up and Page Down, and has to work straight after a control was used.
  if (around(event, OWNS_KEYS) || (event.key.startsWith("Arrow") && around(event, USES_ARROWS))) return;
  if (event.repeat && waiting.length) return event.preventDefault(); // a held key stops when let go
  press(event, way, event.shiftKey);
}

/** @param {MouseEvent} event */
function onClick(event) {
  if (around(event, ".st-key-lesson-next button:enabled")) press(event, 1, true);
  if (around(event, ".st-key-lesson-back button:enabled")) press(event, -1, true);
}

// These outlast the component, which is away while a table loads.
window.addEventListener("keydown", onKey, true);
window.addEventListener("click", onClick, true);
window.addEventListener("forest:drawn", () => {
  clearTimeout(retry);
  if (waiting.length) retry = setTimeout(sendFirst, GRACE_MS);
  // A picture that fills the screen would hide the answer.
  const isAnswered = document.querySelector(".lx-answer") !== null;
  if (isAnswered && !wasAnswered) leaveFilledPanel(document);
  wasAnswered = isAnswered;
});

/**
 * @param {HTMLElement} root
 * @param {Sent["lessons/keys.js"]} data
 * @param {Send<Press>} send
 */
export default function render(root, { query, pressed }, send) {
  view = { root, send };
  document.documentElement.dataset.lesson = "";
  if (waiting.length && waiting[0].id === pressed) {
    waiting.shift();
    sendFirst();
  }
  mirror(query);
}

/** @param {HTMLElement} root */
export function unmount(root) {
  if (view?.root !== root) return;
  view = null;
  delete document.documentElement.dataset.lesson;
}
