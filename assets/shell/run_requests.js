// When to ask Python for another run. The Python side is `_answer_request` in shell/frame.py.
import { Reminder } from "./reminder.js";

export class RunRequests {
  #reminder = new Reminder();
  /** @type {Timer} */
  #timer;
  /** @type {number | undefined} */
  #lastRun;
  /** Whether another run is still to come. */
  isBusy = false;

  /** @param {Send<RunRequest>} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {Pick<RunEndData, "run" | "again" | "echo">} end */
  follow({ run, again, echo }) {
    if (run === this.#lastRun) return;
    this.#lastRun = run;
    this.isBusy = echo || again !== null;
    clearTimeout(this.#timer);
    this.#reminder.stop();
    // An echo of a run that never arrived means that the page shows an earlier one.
    if (echo) this.ask({ run, missed: true });
    else if (again !== null) this.#timer = setTimeout(() => this.ask({ run }), again * 1000);
  }

  /**
   * It takes the place of any earlier request, and is repeated until a later run has ended.
   * @param {RunRequest} request
   */
  ask(request) {
    clearTimeout(this.#timer);
    this.#reminder.start(() => this.send(request));
    this.send(request);
  }
}
