// Presenter view's keys, and the button that lets a panel fill the screen. The looks are in room.css.
import { element } from "./mount.js";

const PANELS = '[data-panel], [class*="st-key-panel_"]';
const PICTURES = ".fx-chart, .fx-canvas, .fx-tree, .fx-tile-groups, .fx-gallery";
const OWNS_ESCAPE = "[role=combobox][aria-expanded=true], [data-testid=stPopoverBody], dialog[open], [role=dialog]";
const page = document.documentElement;

function fill(panel, filled) {
  panel.toggleAttribute("data-filled", filled);
  const button = panel.querySelector(":scope > .fx-fill");
  button.title = button.ariaLabel = filled ? "Back to the page" : "Fill the screen";
}

/** A picture counts as a panel unless it is part of one, or lies among some. */
function offerFilling() {
  if (!("presenting" in page.dataset)) return;
  const pictures = [...document.querySelectorAll(PICTURES)].filter((one) => !one.closest(PANELS));
  const holders = pictures
    .map((one) => one.closest("[data-testid=stElementContainer]"))
    .filter((holder) => !holder.querySelector(PANELS));
  for (const panel of [...document.querySelectorAll(PANELS), ...holders]) {
    if (panel.querySelector(":scope > .fx-fill")) continue;
    const button = element("button", { type: "button", class: "fx-fill" });
    button.onclick = (event) => {
      event.stopPropagation();
      fill(panel, !panel.hasAttribute("data-filled"));
    };
    panel.append(button);
    fill(panel, panel.hasAttribute("data-filled"));
  }
}

function withdrawFilling() {
  for (const button of document.querySelectorAll(".fx-fill")) {
    fill(button.parentElement, false);
    button.remove();
  }
}

function onKey({ key, defaultPrevented }) {
  if (key !== "Escape" || defaultPrevented || document.querySelector(OWNS_ESCAPE)) return;
  const filled = document.querySelector("[data-filled]");
  if (filled) fill(filled, false);
  else document.querySelector(".st-key-presenting input:checked")?.click();
}

window.addEventListener("keydown", onKey, true);
new MutationObserver(() => Number(page.dataset.drawing) || offerFilling())
  .observe(page, { attributeFilter: ["data-drawing"] });

export default function render(root, { presenting, docks }) {
  page.toggleAttribute("data-presenting", presenting);
  page.toggleAttribute("data-docks", docks);
  if (!presenting) withdrawFilling();
}
