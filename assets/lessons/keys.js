// Turns the lessons' pages from the keyboard or a clicker, and keeps the place in the address bar.
import { mirror } from "../shell/run_end.js";

const TURNS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" };
const OWNS_KEYS = "[aria-expanded=true], [role=dialog], .lx-glossary, [data-testid=stSidebar]";
const USES_ARROWS = "input:not([type=checkbox]), [role=slider], .st-key-lesson-picture .fx-root";

function onKey(event) {
  const turn = TURNS[event.key];
  const within = (selector) => event.target.closest?.(selector);
  if (!turn || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (within(OWNS_KEYS)) return;
  // A clicker sends Page Up and Page Down, and has to work straight after a control was used.
  if (event.key.startsWith("Arrow") && within(USES_ARROWS)) return;
  event.preventDefault();
  event.stopPropagation();
  document.querySelector(`.st-key-lesson-${turn} button`)?.click();
}

export default function render(root, query) {
  window.addEventListener("keydown", onKey, true);
  document.documentElement.dataset.lesson = "";
  mirror(query);
}

export function unmount() {
  window.removeEventListener("keydown", onKey, true);
  delete document.documentElement.dataset.lesson;
}
