// Time that can be paused and sped up, and the buttons that do so.
import { element, setText } from "../shell/mount.js";

export const calm = matchMedia("(prefers-reduced-motion: reduce)");

const SPEEDS = { "½×": 0.5, "1×": 1, "2×": 2, "4×": 4 };
const LONGEST_FRAME = 0.1; // seconds, so that a hidden or busy tab skips nothing
let speed = 1; // the user's, on every page

export class Clock {
  running = false;
  #turn = 0;
  /** @type {((value?: unknown) => void) | null} */
  #wake = null;
  onChange = () => {};

  /** Ends whatever was being timed. The function that it returns says if this turn still runs. */
  restart() {
    const turn = ++this.#turn;
    this.resume();
    return () => turn === this.#turn;
  }

  stop() {
    this.#turn++;
    this.#wake?.();
    this.pause();
  }

  pause() {
    this.running = false;
    this.onChange();
  }

  resume() {
    this.running = true;
    this.#wake?.();
    this.onChange();
  }

  /**
   * Lets `seconds` pass, calling `onFrame(share)` up to 1. False if it was cut short.
   * @param {number} seconds
   * @param {(share: number) => void} onFrame
   */
  async spend(seconds, onFrame = () => {}) {
    const turn = this.#turn;
    for (let spent = 0; spent < seconds; ) {
      if (!this.running) await new Promise((wake) => (this.#wake = wake));
      const before = performance.now();
      await new Promise(requestAnimationFrame);
      if (turn !== this.#turn) return false;
      if (this.running) spent += speed * Math.min((performance.now() - before) / 1000, LONGEST_FRAME);
      onFrame(Math.min(spent / seconds, 1));
    }
    return true;
  }
}

export class PlayControls {
  /**
   * @param {Clock} clock
   * @param {() => void} onToggle
   * @param {() => void} [onStep]
   */
  constructor(clock, onToggle, onStep) {
    /** @type {(label: string, onclick: (() => void) | undefined, kind: string) => HTMLButtonElement} */
    const button = (label, onclick, kind) =>
      Object.assign(element("button", { type: "button", class: `fx-button ${kind}` }, label), { onclick });
    this.play = button("Play", onToggle, "fx-primary fx-toggle");
    this.step = button("Step", onStep, "");
    this.step.title = "Add one tree";
    const options = Object.entries(SPEEDS).map(([label, value]) => element("option", { value }, label));
    const menu = element("select", { class: "fx-button", "aria-label": "Speed", title: "Speed" }, ...options);
    Object.assign(menu, { value: speed, onchange: () => (speed = Number(menu.value)) });
    this.nodes = [this.play, menu, ...(onStep ? [this.step] : [])];
    clock.onChange = () => {
      setText(this.play, clock.running ? "Pause" : "Play");
      this.play.toggleAttribute("data-playing", clock.running);
    };
  }
}
