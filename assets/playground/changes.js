// The changes that Python has not yet made. It previews them over the direct route while the hand
// moves, and makes them when it stops. Each is sent again until its serial comes back.
import { Line } from "../shell/direct.js";

const STILL_MS = 350;
const RESEND_MS = 2000;

export class Changes {
  made = []; // finished, and sent
  open = null; // the one that the hand is still on
  serial = 0;

  constructor(root, send, onScene, onFailure) {
    Object.assign(this, { root, send, onScene, line: new Line(onScene, onFailure) });
  }

  /** A change that goes on, in place of the one before it. With `restless`, a pause ends it. */
  move(change, restless = false) {
    if (this.open && (this.open.do !== change.do || this.open.name !== change.name)) this.finish();
    this.open = { ...change, serial: this.nextSerial() };
    clearTimeout(this.pause);
    if (restless) this.pause = setTimeout(() => this.finish(), STILL_MS);
    this.show();
  }

  finish() {
    clearTimeout(this.pause);
    if (!this.open) return;
    this.made.push(this.open);
    this.open = null;
    this.deliver();
  }

  make(change) {
    this.finish();
    this.move(change);
    this.finish();
  }

  /** Shows what a change would do without making it. Null takes that back. */
  glance(change) {
    this.glanced = change && { ...change, serial: Number.MAX_SAFE_INTEGER };
    this.show();
  }

  /** Takes in what a run of the script sent. */
  update(data) {
    this.data = data;
    this.made = this.made.filter(({ serial }) => serial > data.applied);
    this.show();
  }

  show() {
    const ahead = [...this.made, this.open, this.glanced].filter(Boolean);
    this.root.toggleAttribute("data-sending", Boolean(this.made.length || this.open));
    if (ahead.length) return this.line.ask(this.data.address, ahead);
    this.line.drop();
    this.onScene(this.data.scene);
  }

  deliver() {
    clearTimeout(this.resend);
    if (!this.made.length || !this.root.isConnected) return;
    this.send([...this.made]);
    this.resend = setTimeout(() => this.deliver(), RESEND_MS);
  }

  nextSerial() {
    return (this.serial = Math.max(this.serial, this.data.applied) + 1);
  }
}
