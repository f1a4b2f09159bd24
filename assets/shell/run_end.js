// The last thing each run draws: progress, the address bar, and the request for another run.
import { around, element } from "./mount.js";
import { RunRequests } from "./run_requests.js";

/** @type {Send<RunRequest>} */
let sendRequest;
const requests = new RunRequests((request) => sendRequest(request));
const words = element("span");
const bar = element("progress", { max: 1, "aria-label": "Progress" });
const stop = element("button", { type: "button", class: "fx-button" }, "Stop");
const pill = element("div", { class: "fx-status", role: "status" }, words, bar, stop);

// Plotly takes a second to load, so that starts when the user first pauses to read, or else when
// the pointer heads for another page or an upload.
/** @type {Timer} */
let pause;
function loadChartsAfterPause() {
  clearTimeout(pause);
  pause = setTimeout(() => import("./chart.js"), 2000);
}
for (const type of ["forest:drawn", "keydown", "pointermove"]) {
  window.addEventListener(type, loadChartsAfterPause, { passive: true });
}
document.addEventListener("pointerover", (event) => {
  if (around(event, "[data-testid=stTopNavLink], [data-testid=stFileUploader]")) import("./chart.js");
});

// Streamlit names a field by its label's Markdown, whose marks a screen reader would read out.
function nameFieldsAsShown() {
  for (const field of document.querySelectorAll('[aria-label*="` "], [aria-label^="**"]')) {
    const widget = field.closest("[data-testid=stElementContainer]");
    const label = widget?.querySelector("[data-testid=stWidgetLabel]")?.textContent;
    if (label && field.matches("input, [role=radiogroup]")) field.ariaLabel = label;
  }
}
document.addEventListener("focusin", nameFieldsAsShown); // some widgets load after the run has ended

/**
 * @param {HTMLElement} root
 * @param {RunEndData["status"]} status
 */
function showStatus(root, status) {
  if (!pill.isConnected) root.append(pill);
  pill.hidden = !status;
  if (!status) return;
  words.textContent = status.text;
  stop.hidden = !status.stoppable;
  if (status.share === null) bar.removeAttribute("value");
  else bar.value = status.share;
}

/**
 * Replacing, not pushing, keeps a slider drag out of the Back button's history.
 * @param {Query} query
 */
export function mirror(query) {
  const address = new URL(location.href);
  for (const [name, value] of Object.entries(query)) {
    if (value === null) address.searchParams.delete(name);
    else address.searchParams.set(name, String(value));
  }
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

/**
 * @param {HTMLElement} root
 * @param {RunEndData} data
 * @param {Send<RunRequest>} send
 */
export default function render(root, { run, echo, again, status, query }, send) {
  sendRequest = send;
  requests.follow({ run, again, echo });
  Object.assign(document.documentElement.dataset, { run, busy: requests.isBusy });
  stop.onclick = () => requests.ask({ run, stop: true });
  showStatus(root, status);
  nameFieldsAsShown();
  window.dispatchEvent(new Event("forest:drawn"));
  try {
    mirror(query);
  } catch {
    // Safari refuses more than a few address changes a second; try again once it is calm.
    setTimeout(() => document.documentElement.dataset.run === `${run}` && mirror(query), 10000);
  }
}
