// Presses a hidden download button once, when the file that the user asked for is ready.
// The Python side is widgets/downloads.py.

/** @type {Set<string>} */
const started = new Set();

/** @param {string} key */
const buttonOf = (key) => /** @type {HTMLElement | null} */ (document.querySelector(`.st-key-${key} button:enabled`));

/**
 * @param {Root<{ timer: Timer }>} root
 * @param {Sent["predict/download.js"]} data
 */
export default function render(root, { click, kind }) {
  const press = () => {
    if (started.has(click) || !root.isConnected) return;
    const button = buttonOf(`hand-over-${click}`);
    if (!button) {
      root.timer = setTimeout(press, 50); // for as long as it takes: a busy machine draws the button late
      return;
    }
    started.add(click);
    // The user's own button lost the focus while it was disabled.
    if (document.activeElement === document.body) buttonOf(`make-${kind}`)?.focus({ preventScroll: true });
    button.click();
  };
  clearTimeout(root.timer);
  press();
}
