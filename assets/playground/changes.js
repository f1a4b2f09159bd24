// The changes that Python has not yet made. It previews them over the direct route while the hand
// moves, and makes them when it stops. Each is sent again until its serial comes back.
import { Line } from "../shell/direct.js";
import { Reminder } from "../shell/reminder.js";

const STILL_MS = 350;

// Finished and sent. They outlive the page, since an event is lost if it meets a change of page.
/** @type {NumberedChange[]} */
let made = [];

export class Changes {
  /** @type {NumberedChange | null} */
  open = null; // the one that the hand is still on
  reminder = new Reminder();
  /** @type {PlaygroundData} */
  data;
  /** @type {Timer} */
  pause;

  /**
   * @param {HTMLElement} root
   * @param {Send<NumberedChange[]>} send
   * @param {(scene: Scene) => void} onScene
   * @param {(error: Error) => void} onFailure
   */
  constructor(root, send, onScene, onFailure) {
    this.root = root;
    this.send = send;
    this.onScene = onScene;
    /** @type {Line<"playground", NumberedChange[]>} */
    this.line = new Line(onScene, onFailure);
  }

  get pending() {
    return this.open ? [...made, this.open] : made;
  }

  /**
   * A change that goes on, in place of the one before it. A pause may end it.
   * @param {Change} change
   * @param {boolean} endsOnPause
   */
  move(change, endsOnPause = false) {
    if (this.open && (this.open.do !== change.do || this.open.name !== change.name)) this.finish();
    this.open = { ...change, serial: this.nextSerial() };
    clearTimeout(this.pause);
    if (endsOnPause) this.pause = setTimeout(() => this.finish(), STILL_MS);
    this.show();
  }

  finish() {
    clearTimeout(this.pause);
    if (!this.open) return;
    made.push(this.open);
    this.open = null;
    this.deliver();
  }

  /** @param {Change} change */
  make(change) {
    this.finish();
    this.move(change);
    this.finish();
  }

  /**
   * Shows what a change would do without making it. Null takes that back.
   * @param {Change | null} change
   */
  glance(change) {
    this.glanced = change && { ...change, serial: Number.MAX_SAFE_INTEGER };
    this.show();
  }

  /**
   * Takes in what a run of the script sent.
   * @param {PlaygroundData} data
   */
  update(data) {
    const isFirst = !this.data;
    this.data = data;
    made = made.filter(({ serial }) => serial > data.applied);
    if (!made.length) this.reminder.stop();
    if (isFirst) this.deliver();
    this.show();
  }

  show() {
    const ahead = [...this.pending, ...(this.glanced ? [this.glanced] : [])];
    this.root.toggleAttribute("data-sending", this.pending.length > 0);
    if (ahead.length) return this.line.ask(this.data.address, ahead);
    this.line.drop();
    this.onScene(this.data.scene);
  }

  deliver() {
    if (!made.length) return;
    const send = () => (this.root.isConnected ? this.send([...made]) : this.reminder.stop());
    this.reminder.start(send);
    send();
  }

  nextSerial() {
    return (made.at(-1)?.serial ?? this.data.applied) + 1;
  }
}
