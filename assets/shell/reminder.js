// A message to Python can be lost, and so can its reply: to a dropped connection, a change of page,
// or a later message that Streamlit delivers in its place. So whoever waits for a reply asks again.
// The Python side must take a repeated message as one.

const FIRST_WAIT_MS = 1500;
const LONGEST_WAIT_MS = 24_000;

export class Reminder {
  /** @type {Timer} */
  timer;

  /**
   * Calls `askAgain` until `stop`, ever less often, in case the server is only busy.
   * @param {() => void} askAgain
   * @param {number} wait
   */
  start(askAgain, wait = FIRST_WAIT_MS) {
    this.stop();
    this.timer = setTimeout(() => {
      this.start(askAgain, Math.min(2 * wait, LONGEST_WAIT_MS));
      askAgain();
    }, wait);
  }

  stop() {
    clearTimeout(this.timer);
  }
}
