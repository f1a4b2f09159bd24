// Asks Python for a picture without a run of the script. The Python side is widgets/direct.py.
import { counted } from "./mount.js";

/** @type {Record<number, string>} */
const FAILURES = {
  403: "This page has lost touch with Forest Explorer. Reload it: your work is kept.",
  413: "That is too much to send at once.",
};
const FAULT =
  "This picture ran into a fault in Forest Explorer. The window that started the app shows the details.";

/**
 * The answer, or null if it is no longer on offer. Throws words for the user if it is refused.
 * @template {keyof Answered} Name
 * @param {Address<Name>} address
 * @param {unknown} question
 * @returns {Promise<Answered[Name] | null>}
 */
export function askOnce({ name, token }, question) {
  return counted(async () => {
    const address = new URL(`../../direct/${name}`, import.meta.url);
    const request = { method: "POST", headers: { "X-Forest-Tab": token }, body: JSON.stringify(question) };
    const reply = await fetch(address, request).catch(() => null); // connection.js tells the user
    if (reply && !reply.ok) throw new Error(FAILURES[reply.status] ?? FAULT);
    return reply?.status === 200 ? reply.json().catch(() => null) : null;
  });
}

/**
 * One question is in flight at a time, and of those waiting only the newest is asked.
 * @template {keyof Answered} Name
 * @template Question
 */
export class Line {
  /** @type {{ address: Address<Name>, question: Question } | null} */
  waiting = null;
  /** @type {{ address: Address<Name>, question: Question } | null} */
  asked = null;
  busy = false;

  /**
   * @param {(answer: Answered[Name], question: Question) => void} onAnswer
   * @param {(error: Error) => void} onFailure
   */
  constructor(onAnswer, onFailure = (error) => reportError(error)) {
    this.onAnswer = onAnswer;
    this.onFailure = onFailure;
  }

  /**
   * @param {Address<Name>} address
   * @param {Question} question
   */
  ask(address, question) {
    this.waiting = { address, question };
    if (!this.busy) counted(() => this.#workThrough());
  }

  /** Forget what is waiting, and ignore the answer that is on its way. */
  drop() {
    this.waiting = this.asked = null;
  }

  async #workThrough() {
    this.busy = true;
    let answering = this.#next();
    while (answering) {
      const answer = await answering.catch((error) => void this.onFailure(error));
      const { asked } = this;
      answering = this.#next(); // Python works on it while this one is drawn
      try {
        if (answer && asked) this.onAnswer(answer, asked.question);
      } catch (error) {
        reportError(error);
      }
      answering ??= this.#next();
    }
    this.busy = false;
  }

  #next() {
    [this.asked, this.waiting] = [this.waiting, null];
    return this.asked ? askOnce(this.asked.address, this.asked.question) : null;
  }
}
