// Refuses text that would take a box past its limit, and says so.

/**
 * @param {HTMLElement} root
 * @param {Sent["data/paste_limit.js"]} data
 */
export default function render(root, { key, most, message }) {
  const form = /** @type {HTMLElement | null} */ (root.closest('[data-testid="stForm"]'));
  if (!form || root.querySelector("[role=alert]")) return;
  const alert = root.appendChild(document.createElement("div"));
  alert.setAttribute("role", "alert");
  alert.style.cssText = "max-width: 480px; color: var(--st-red-text-color, #b3261e)";

  /** @type {(event: Event, text?: string | null) => void} */
  const check = (event, text) => {
    const box = event.target;
    if (!(box instanceof HTMLTextAreaElement) || !box.matches(`.st-key-${key} textarea`) || !text) return;
    const kept = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
    const tooMuch = new Blob([...kept, text]).size > most;
    alert.textContent = tooMuch ? message : "";
    if (tooMuch) event.preventDefault();
  };
  form.addEventListener("paste", (event) => check(event, event.clipboardData?.getData("text")));
  form.addEventListener("beforeinput", (event) => check(event, event.data));
}
