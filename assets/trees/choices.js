// A list of buttons whose insides Python wrote, with users' text already escaped.

/**
 * @param {HTMLElement} root
 * @param {Sent["trees/choices.js"]} data
 * @param {Send<number>} send
 */
export default function render(root, { html }, send) {
  const focused = root.querySelector(":focus")?.getAttribute("value");
  root.innerHTML = html;
  for (const button of root.querySelectorAll("button")) {
    button.onclick = () => send(Number(button.value));
    if (button.value === focused) button.focus({ preventScroll: true });
  }
}
