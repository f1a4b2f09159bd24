// Turns the lessons' pages from the keyboard or a clicker, and keeps the place in the address bar.
import { mirror } from "../shell/pulse.js";

const TURNS = { ArrowLeft: "back", PageUp: "back", ArrowRight: "next", PageDown: "next" };
const TYPING = "input:not([type=checkbox]), textarea, [role=dialog], .lx-glossary";
const USES_ARROWS = "[role=slider], .st-key-lesson-picture .fx-root";

function onKey(event) {
  const turn = TURNS[event.key];
  const within = (selector) => event.target.closest?.(selector);
  const popoverOpen = document.querySelector("[data-testid=stPopoverBody]");
  if (event.key === "Escape" && !popoverOpen && !within(TYPING)) {
    document.querySelector(".st-key-lesson-presenting input:checked")?.click();
  }
  if (!turn || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (within(`${TYPING}, [data-testid=stSidebar]`)) return;
  // A clicker sends Page Up and Page Down, and has to work straight after a slider was dragged.
  if (event.key.startsWith("Arrow") && within(USES_ARROWS)) return;
  event.preventDefault();
  event.stopPropagation();
  document.querySelector(`.st-key-lesson-${turn} button`)?.click();
}

export default function render(root, query) {
  window.addEventListener("keydown", onKey, true);
  mirror(query);
}

export const unmount = () => window.removeEventListener("keydown", onKey, true);
