// Streamlit's date box sends what was typed only when it loses the focus. On Enter, it is told that
// it has, while the keyboard stays where it is.
/** @param {KeyboardEvent} event */
function applyOnEnter({ key, target }) {
  if (key !== "Enter" || !(target instanceof Element)) return;
  if (!target.matches("[data-testid=stDateInput] [role=spinbutton]")) return;
  // While its calendar is open, it ignores a loss of focus to nowhere.
  const leaving = { bubbles: true, relatedTarget: document.body };
  target.dispatchEvent(new FocusEvent("focusout", leaving));
}

export default function render() {
  document.addEventListener("keydown", applyOnEnter, true);
}

export function unmount() {
  document.removeEventListener("keydown", applyOnEnter, true);
}
