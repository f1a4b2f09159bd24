// Refuses text that would take a box past its limit, and says so.

export default function render(root, { key, most, message }) {
  const form = root.closest('[data-testid="stForm"]');
  if (!form || root.querySelector("[role=alert]")) return;
  const alert = root.appendChild(document.createElement("div"));
  alert.setAttribute("role", "alert");
  alert.style.cssText = "max-width: 480px; color: var(--st-red-text-color, #b3261e)";

  const check = (event, text) => {
    const box = event.target;
    if (!box.matches(`.st-key-${key} textarea`) || !text) return;
    const kept = [box.value.slice(0, box.selectionStart), box.value.slice(box.selectionEnd)];
    const tooMuch = new Blob([...kept, text]).size > most;
    alert.textContent = tooMuch ? message : "";
    if (tooMuch) event.preventDefault();
  };
  form.addEventListener("paste", (event) => check(event, event.clipboardData.getData("text")));
  form.addEventListener("beforeinput", (event) => check(event, event.data));
}
