// Sliders that send during the drag: slider_messages.js says when.
// While a picture follows them itself (see hand.js), they send only when the hand stops.
import { hand } from "./hand.js";
import { around, element, setText } from "./mount.js";
import { SliderMessages } from "./slider_messages.js";

const TURNS = ["pointerdown", "keydown"];
/** @type {Record<string, number>} */
const STOPS_BY_KEY = {
  ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1,
  PageUp: 5, PageDown: -5, End: Infinity, Home: -Infinity,
};
/** @type {(value: number, low: number, high: number) => number} */
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// One drag, held key or typed value is one step for Undo.
/** @type {string | undefined} */
let gesture;
const newGesture = () => (gesture = `${performance.now()}`);

export class Slider {
  /** @type {SliderSpec} */
  spec;
  /** @type {number[]} */
  stops = [];
  value = NaN;
  typing = false;

  /**
   * @param {{ name: string, label: string }} spec
   * @param {(value: number) => void} onChange
   */
  constructor({ name, label }, onChange) {
    this.onChange = onChange;
    const id = `fx-slider-${name}`;
    this.box = element("input", { type: "number", "aria-label": `Type a value: ${label}` });
    this.says = element("p", { id: `${id}-says` });
    this.track = element(
      "div",
      { role: "slider", tabindex: 0, "aria-label": label, "aria-describedby": this.says.id },
      element("i"),
    );
    this.label = element("span", {}, label);
    const top = element("div", {}, this.label, this.box);
    this.node = element("div", { class: "fx-slider" }, top, this.track, this.says);
    this.track.onpointerdown = (event) => {
      this.track.setPointerCapture(event.pointerId);
      newGesture();
      this.drag(event);
    };
    this.track.onpointermove = (event) => {
      if (this.track.hasPointerCapture(event.pointerId)) this.drag(event);
    };
    this.track.onkeydown = (event) => this.press(event);
    this.box.oninput = () => (this.typing = true);
    this.box.onchange = this.box.onblur = () => this.takeTyped();
    this.box.onkeydown = ({ key }) => {
      if (key === "Enter") this.takeTyped(); // retyping the number on show is no change event
    };
  }

  /**
   * @param {SliderSpec} spec
   * @param {boolean} keepValue
   */
  update(spec, keepValue = false) {
    const { min, max, step = 1 } = (this.spec = spec);
    this.stops = spec.stops ?? Array.from({ length: max - min + 1 }, (_, i) => min + i);
    Object.assign(this.box, { min, max, step });
    this.track.ariaValueMin = String(min);
    this.track.ariaValueMax = String(max);
    this.label.title = spec.help.replaceAll("`", "");
    this.show(keepValue ? this.value : spec.value);
  }

  /** @param {number} value */
  position(value) {
    const scale = this.spec.log ? Math.log : Number;
    const [low, high] = [scale(this.stops[0]), scale(this.spec.max)];
    return high === low ? 1 : clamp((scale(value) - low) / (high - low), 0, 1);
  }

  /** @param {number} value */
  show(value) {
    this.value = value;
    this.track.ariaValueNow = String(value);
    setText(this.says, this.spec.saysAt?.[value] ?? this.spec.says);
    this.track.style.setProperty("--at", `${this.position(value) * 100}%`);
    if (!this.typing) this.box.value = String(value);
  }

  /** @param {number} value */
  set(value) {
    const changed = value !== this.value;
    this.show(value);
    if (changed) this.onChange(value);
  }

  /** @param {PointerEvent} event */
  drag({ clientX }) {
    const { left, width } = this.track.getBoundingClientRect();
    /** @param {number} stop */
    const distance = (stop) => Math.abs(this.position(stop) - (clientX - left) / width);
    this.set(this.stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best)));
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const steps = STOPS_BY_KEY[event.key];
    if (!steps) return;
    event.preventDefault();
    if (!event.repeat) newGesture();
    const ahead = this.stops.filter((stop) => (stop - this.value) * steps > 0);
    if (steps < 0) ahead.reverse();
    if (ahead.length) this.set(ahead[Math.min(Math.abs(steps), ahead.length) - 1]);
  }

  takeTyped() {
    const { min, max, step = 1 } = this.spec;
    const typed = Math.round(this.box.valueAsNumber / step) / (1 / step);
    const edited = this.typing && !Number.isNaN(typed);
    this.typing = false;
    this.show(edited ? clamp(typed, min, max) : this.value);
    if (!edited) return;
    newGesture();
    this.onChange(this.value); // even if it was on show already, which may have been only Play's doing
  }
}

class Panel {
  /** @type {Moves} */
  onlyShown = {};

  /**
   * @param {HTMLElement} root
   * @param {SlidersData} data
   * @param {Send<SliderMessage>} send
   */
  constructor(root, { sliders: specs, redraw: offered = true, shared = false }, send) {
    this.shared = shared;
    this.messages = new SliderMessages(send, (isSending) => root.toggleAttribute("data-sending", isSending));
    this.sliders = specs.map((spec) => new Slider(spec, (value) => this.move(spec.name, value)));
    const redraw = element("button", { type: "button", class: "fx-button" }, "New random draw");
    redraw.hidden = !offered;
    redraw.onclick = () => this.messages.redraw();
    root.classList.add("fx-sliders");
    root.append(...this.sliders.map((slider) => slider.node), redraw);
    window.addEventListener("forest:drawn", this.onDrawn);
    if (shared) this.takeHand(specs);
  }

  onDrawn = () => this.messages.pageDrawn();

  /**
   * Whatever the user turns to next, such as Undo or another page, finds the study up to date.
   * @param {Event} event
   */
  onTurn = (event) => {
    const goesOn = event instanceof KeyboardEvent && (event.repeat || around(event, "[role=slider]"));
    if (!goesOn) this.messages.rest();
  };

  ahead() {
    return { ...this.messages.ahead(), ...this.onlyShown };
  }

  /** @param {SliderSpec[]} specs */
  takeHand(specs) {
    const { messages } = this;
    hand.ahead = () => this.ahead();
    hand.showTrees = (trees) => {
      const slider = this.sliders[specs.findIndex((spec) => spec.name === "trees")];
      this.onlyShown = trees === null ? {} : { trees };
      slider.show(this.ahead().trees ?? slider.spec.value);
    };
    hand.move = (name, value, by) => {
      if (gesture !== by) messages.rest();
      gesture = by;
      this.sliders[specs.findIndex((spec) => spec.name === name)].set(value);
    };
    this.sliders.forEach(({ node, track }, i) => {
      node.onpointerenter = track.onfocus = () => hand.follower?.approached?.(specs[i].name);
      track.onpointerup = track.onpointercancel = () => messages.rest();
    });
    for (const type of TURNS) window.addEventListener(type, this.onTurn, true);
  }

  /**
   * @param {string} name
   * @param {number} value
   */
  move(name, value) {
    const { messages } = this;
    messages.put(name, value, gesture);
    if (this.shared && hand.follower?.moved(messages.ahead(), gesture)) messages.restWhenStill();
    else messages.rest();
  }

  /** @param {SlidersData} data */
  update({ sliders, received }) {
    this.messages.confirm(received);
    const ahead = this.ahead();
    sliders.forEach((spec, i) => this.sliders[i].update(spec, spec.name in ahead));
  }

  close() {
    this.messages.close();
    window.removeEventListener("forest:drawn", this.onDrawn);
    for (const type of TURNS) window.removeEventListener(type, this.onTurn, true);
  }
}

/**
 * @param {Root<{ panel: Panel }>} root
 * @param {SlidersData} data
 * @param {Send<SliderMessage>} send
 */
export default function render(root, data, send) {
  root.panel ??= new Panel(root, data, send);
  root.panel.update(data);
}

/** @param {Root<{ panel: Panel }>} root */
export function unmount({ panel }) {
  panel?.close();
}
