// Edits to the columns that Python has not yet made. On a large table the next click comes before
// the last is answered, so each message carries them all: Streamlit delivers only the latest.
import { Reminder } from "../shell/reminder.js";

export class ColumnEdits {
  /** @type {NumberedEdit[]} */
  pending = [];
  #reminder = new Reminder();
  #lastSerial = 0;

  /** @param {Send<{ edits: NumberedEdit[] }>} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {ColumnEdit} edit */
  add(edit) {
    // By the clock, so that they go on rising after a visit to another page.
    this.#lastSerial = Math.max(Date.now(), this.#lastSerial + 1);
    this.pending.push({ ...edit, serial: this.#lastSerial });
    const send = () => this.send({ edits: [...this.pending] });
    this.#reminder.start(send);
    send();
  }

  /** @param {number | null} received the serial of the last edit that has taken effect */
  confirm(received) {
    this.pending = this.pending.filter(({ serial }) => serial > (received ?? 0));
    if (!this.pending.length) this.close();
  }

  close() {
    this.#reminder.stop();
  }
}
