// A page without its server must not look live. The Python side is widgets/connection.py.
import { certain, element } from "./mount.js";
import { Reminder } from "./reminder.js";

const GRACE_MS = 250; // leaving the page also closes its socket
const ASK_EVERY_MS = 3000;
const SILENCE_MS = 5000;

const local = ["127.0.0.1", "localhost"].includes(location.hostname);
const [title, advice] = local
  ? ["Forest Explorer has stopped", "Start it again, and this page will carry on by itself."]
  : ["Forest Explorer cannot be reached", "This page will carry on by itself when it is back."];
const notice = element(
  "dialog",
  { class: "fx-lost", role: "alertdialog", closedby: "none", "aria-label": title },
  element("h2", {}, title),
  element("p", {}, advice),
);

const app = certain(document.querySelector("[data-testid=stApp]"));
/** @type {string | undefined} */
let firstSession;
/** @type {() => void} */
let askForRun;
/** @type {Timer} */
let timer;
let silent = false;
let lost = false;
const reminder = new Reminder();
window.addEventListener("forest:drawn", () => reminder.stop());

function update() {
  const wasLost = lost;
  lost = silent || app.getAttribute("data-test-connection-state") !== "CONNECTED";
  if (lost === wasLost) return;
  clearTimeout(timer);
  document.body.classList.toggle("fx-covered", lost);
  if (lost) {
    reminder.stop();
    timer = setTimeout(cover, GRACE_MS);
  } else {
    notice.close();
    reminder.start(() => askForRun());
    askForRun();
  }
}

function cover() {
  if (lost && notice.isConnected && !notice.open) notice.showModal();
}

// When a network fails, the socket stays open for minutes and simply hears nothing.
async function keepAsking() {
  if (!document.hidden) {
    const health = new URL("../../_stcore/health", import.meta.url);
    const asking = fetch(health, { signal: AbortSignal.timeout(SILENCE_MS) });
    silent = await asking.then(() => false, () => true);
    update();
  }
  setTimeout(keepAsking, ASK_EVERY_MS);
}

/**
 * @param {HTMLElement} root
 * @param {Sent["shell/connection.js"]} data
 * @param {Send<null>} send
 */
export default function render(root, { session }, send) {
  askForRun = () => send(null);
  if (notice.parentNode !== root) root.append(notice);
  if (firstSession === undefined) {
    firstSession = session;
    notice.onclose = cover; // Escape
    new MutationObserver(update).observe(app, { attributeFilter: ["data-test-connection-state"] });
    if (!local) keepAsking();
    update();
  } else if (session !== firstSession) {
    // The server has forgotten this page, and may now be another version.
    location.reload();
  }
}
