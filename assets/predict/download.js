// Presses a download button once, when the file that the user asked for is ready.

/** @type {Set<string>} */
const started = new Set();

/**
 * @param {HTMLElement} root
 * @param {Sent["predict/download.js"]} data
 */
export default function render(root, { request, key }) {
  const press = () => {
    if (started.has(request) || !root.isConnected) return;
    const button = document.querySelector(`.st-key-${key} button:enabled`);
    if (!(button instanceof HTMLElement)) {
      setTimeout(press, 50); // for as long as it takes: a busy machine draws the button late
      return;
    }
    started.add(request);
    // The button that had the focus has just been replaced by this one.
    if (document.activeElement === document.body) button.focus({ preventScroll: true });
    button.click();
  };
  press();
}
