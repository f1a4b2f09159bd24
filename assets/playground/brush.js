// Turns a pointer or the keyboard into strokes: paths of places from 0 to 1 across and up.
import { element } from "../shell/mount.js";

const SPACING = 0.03;
const KEY_STEP = 0.04;
/** @type {Record<string, Pair>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
/** @param {number} share */
const within = (share) => Number(Math.min(Math.max(share, 0), 1).toFixed(4));

export const KEYS =
  "Arrow keys move the brush. Space adds a point, Shift with an arrow draws a line, and Delete erases.";

export class Brush {
  /** @type {Pair} */
  place = [0.5, 0.5];
  /** @type {Pair[] | null} */
  path = null;
  cursor = element("i", { class: "fx-brush" });

  /**
   * `onStroke(path, erasing)` hears the stroke so far, and `onLift()` that it is over.
   * @param {HTMLCanvasElement} canvas
   * @param {(path: Pair[], erasing: boolean) => void} onStroke
   * @param {() => void} onLift
   */
  constructor(canvas, onStroke, onLift) {
    this.canvas = canvas;
    this.onStroke = onStroke;
    this.onLift = onLift;
    canvas.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      canvas.setPointerCapture(event.pointerId);
      this.lift();
      this.point(event);
      this.press();
    };
    canvas.onpointermove = (event) => {
      if (!event.isPrimary) return;
      this.point(event);
      if (canvas.hasPointerCapture(event.pointerId)) this.drag();
    };
    canvas.onlostpointercapture = canvas.onpointerup = canvas.onblur = () => this.lift();
    canvas.onkeydown = (event) => this.key(event);
    canvas.onkeyup = ({ key }) => key === "Shift" && this.lift();
    this.moveTo(...this.place);
  }

  /** @param {PointerEvent} event */
  point({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    this.moveTo((clientX - left) / width, 1 - (clientY - top) / height);
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  moveTo(x, y) {
    this.place = [within(x), within(y)];
    Object.assign(this.cursor.style, { left: `${this.place[0] * 100}%`, bottom: `${this.place[1] * 100}%` });
  }

  press(erasing = false) {
    this.onStroke((this.path = [this.place]), erasing);
  }

  // Evenly spaced, however fast the hand moves.
  drag() {
    if (!this.path) return;
    const [[x, y], [toX, toY]] = [this.path[this.path.length - 1], this.place];
    const steps = Math.hypot(toX - x, toY - y) / SPACING;
    for (let step = 1; step <= steps; step += 1) {
      this.path.push([within(x + ((toX - x) * step) / steps), within(y + ((toY - y) * step) / steps)]);
    }
    if (steps >= 1) this.onStroke(this.path, false);
  }

  lift() {
    if (!this.path) return;
    this.path = null;
    this.onLift();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    const arrow = ARROWS[event.key];
    const erasing = ["Delete", "Backspace"].includes(event.key);
    if (!arrow && !erasing && ![" ", "Enter"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    if (arrow) {
      if (event.shiftKey && !this.path) this.press();
      this.moveTo(this.place[0] + arrow[0] * KEY_STEP, this.place[1] + arrow[1] * KEY_STEP);
      this.drag();
    } else if (!event.repeat) {
      this.lift();
      this.press(erasing);
      this.lift();
    }
  }
}
