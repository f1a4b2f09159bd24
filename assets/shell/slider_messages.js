// When the sliders' values go to Python. One message is in flight at a time, and the next waits
// until the page has been drawn: a steady stream would interrupt every run before it showed anything.
import { Reminder } from "./reminder.js";

export const LONGEST_WAIT_MS = 700;
export const STILL_MS = 350;

export class SliderMessages {
  /** @type {Moves} */
  #waiting = {};
  /** @type {SliderMessage | null} */
  #inFlight = null;
  #isReceived = false;
  /** @type {string | undefined} */
  #gesture;
  /** @type {Timer} */
  #moving;
  /** @type {Timer} */
  #patience;
  #reminder = new Reminder();
  #count = 0;

  /**
   * @param {Send<SliderMessage>} send
   * @param {(isSending: boolean) => void} onSending
   */
  constructor(send, onSending) {
    this.send = send;
    this.onSending = onSending;
  }

  /**
   * The values that no run has confirmed.
   * @returns {Moves}
   */
  ahead() {
    const { redraws, ...values } = { ...this.#unconfirmed, ...this.#waiting };
    return values;
  }

  /**
   * Takes a value, which goes at the next `rest`.
   * @param {string} name
   * @param {number} value
   * @param {string} [gesture]
   */
  put(name, value, gesture) {
    this.#waiting[name] = value;
    this.#gesture = gesture;
    this.onSending(true);
  }

  redraw() {
    this.put("redraws", (this.#waiting.redraws ?? 0) + 1, this.#gesture);
    this.rest();
  }

  restWhenStill() {
    clearTimeout(this.#moving);
    this.#moving = setTimeout(() => this.rest(), STILL_MS);
  }

  rest() {
    clearTimeout(this.#moving);
    this.#moving = undefined;
    if (!this.#inFlight) this.#flush();
  }

  /** @param {string | null} message the last that Python took */
  confirm(message) {
    if (this.#inFlight?.message !== message) return;
    this.#isReceived = true;
    this.#reminder.stop();
  }

  pageDrawn() {
    if (!this.#inFlight || !this.#isReceived) return;
    clearTimeout(this.#patience);
    this.#inFlight = null;
    if (!this.#moving) this.#flush();
  }

  /** What still waits goes at once, since no later run will be heard of. */
  close() {
    if (Object.keys(this.#waiting).length) this.#flush();
    clearTimeout(this.#patience);
    clearTimeout(this.#moving);
    this.#reminder.stop();
  }

  /** @returns {Moves} */
  get #unconfirmed() {
    return this.#inFlight && !this.#isReceived ? this.#inFlight.changes : {};
  }

  #flush() {
    clearTimeout(this.#patience);
    this.#reminder.stop();
    const changes = this.#waiting;
    const hasChanges = Object.keys(changes).length > 0;
    this.#waiting = {};
    this.#inFlight = null;
    this.#isReceived = false;
    this.onSending(hasChanges);
    if (!hasChanges) return;
    const sent = { changes, gesture: this.#gesture, message: `${performance.now()}-${++this.#count}` };
    this.#inFlight = sent;
    this.send(sent);
    this.#reminder.start(() => this.send(sent));
    this.#patience = setTimeout(() => this.#hurry(), LONGEST_WAIT_MS);
  }

  // The page is slow, so a newer value interrupts it, and what it has not confirmed goes again.
  // A new draw cannot go again in another message, where it might count twice, so it is waited for.
  #hurry() {
    const hasNews = Object.keys(this.#waiting).length > 0;
    if (this.#isReceived || (hasNews && !this.#unconfirmed.redraws)) {
      this.#waiting = { ...this.#unconfirmed, ...this.#waiting };
      this.#flush();
    } else {
      this.#patience = setTimeout(() => this.#hurry(), LONGEST_WAIT_MS / 4);
    }
  }
}
