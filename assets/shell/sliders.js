// Sliders that send during the drag. One change is in flight at a time, and the next waits until
// the page has been drawn: a steady stream would interrupt every run before it showed anything.
// While a picture follows them itself (see hand.js), they send only when the hand stops.
import { hand } from "./hand.js";
import { element, setText } from "./mount.js";
import { Reminder } from "./reminder.js";

const LONGEST_WAIT_MS = 700;
const STILL_MS = 350;
const TURNS = ["pointerdown", "keydown"];
const STOPS_BY_KEY = {
  ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1,
  PageUp: 5, PageDown: -5, End: Infinity, Home: -Infinity,
};
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

// One drag, held key or typed value is one step for Undo.
let gesture;
const newGesture = () => (gesture = `${performance.now()}`);

export class Slider {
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
  }

  update(spec, keepValue) {
    const { min, max, step = 1 } = (this.spec = spec);
    this.stops = spec.stops ?? Array.from({ length: max - min + 1 }, (_, i) => min + i);
    Object.assign(this.box, { min, max, step });
    this.track.ariaValueMin = min;
    this.track.ariaValueMax = max;
    this.label.title = spec.help?.replaceAll("`", "") ?? "";
    this.show(keepValue ? this.value : spec.value);
  }

  position(value) {
    const scale = this.spec.log ? Math.log : Number;
    const [low, high] = [scale(this.stops[0]), scale(this.spec.max)];
    return high === low ? 1 : clamp((scale(value) - low) / (high - low), 0, 1);
  }

  show(value) {
    this.value = value;
    this.track.ariaValueNow = value;
    setText(this.says, this.spec.saysAt?.[value] ?? this.spec.says);
    this.track.style.setProperty("--at", `${this.position(value) * 100}%`);
    if (!this.typing) this.box.value = value;
  }

  set(value) {
    const changed = value !== this.value;
    this.show(value);
    if (changed) this.onChange(value);
  }

  drag({ clientX }) {
    const { left, width } = this.track.getBoundingClientRect();
    const distance = (stop) => Math.abs(this.position(stop) - (clientX - left) / width);
    this.set(this.stops.reduce((best, stop) => (distance(stop) < distance(best) ? stop : best)));
  }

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
    if (edited) newGesture();
    this.set(edited ? clamp(typed, min, max) : this.value);
  }
}

class Panel {
  waiting = {};
  inFlight = null;
  reminder = new Reminder();

  constructor(root, { sliders: specs, redraw: offered = true, shared }, send) {
    Object.assign(this, { root, send, shared });
    this.sliders = specs.map((spec) => new Slider(spec, (value) => this.queue(spec.name, value)));
    const redraw = element("button", { type: "button", class: "fx-button" }, "New random draw");
    redraw.hidden = !offered;
    redraw.onclick = () => this.queue("redraws", (this.waiting.redraws ?? 0) + 1);
    root.classList.add("fx-sliders");
    root.append(...this.sliders.map((slider) => slider.node), redraw);
    this.onDrawn = () => this.inFlight?.received && this.landed();
    window.addEventListener("forest:drawn", this.onDrawn);
    if (shared) this.takeHand(specs);
  }

  takeHand(specs) {
    hand.ahead = () => this.ahead();
    hand.move = (name, value, by) => {
      if (gesture !== by) this.rest();
      gesture = by;
      this.sliders[specs.findIndex((spec) => spec.name === name)].set(value);
    };
    this.sliders.forEach(({ node, track }, i) => {
      node.onpointerenter = track.onfocus = () => hand.follower?.approached?.(specs[i].name);
      track.onpointerup = track.onpointercancel = () => this.rest();
    });
    // Whatever the user turns to next, such as Undo or another page, finds the study up to date.
    this.onTurn = ({ type, target, repeat }) => {
      if (!repeat && (type === "pointerdown" || !target.matches("[role=slider]"))) this.rest();
    };
    for (const type of TURNS) window.addEventListener(type, this.onTurn, true);
  }

  ahead() {
    const sent = this.inFlight && !this.inFlight.received ? this.inFlight.changes : {};
    const { redraws, ...values } = { ...sent, ...this.waiting };
    return values;
  }

  queue(name, value) {
    this.waiting[name] = value;
    this.gesture = gesture;
    this.root.toggleAttribute("data-sending", true);
    clearTimeout(this.moving);
    const followed = this.shared && name !== "redraws" && hand.follower?.moved(this.ahead(), gesture);
    if (followed) this.moving = setTimeout(() => this.rest(), STILL_MS);
    else this.rest();
  }

  rest() {
    clearTimeout(this.moving);
    this.moving = null;
    if (!this.inFlight) this.flush();
  }

  landed() {
    clearTimeout(this.timer);
    this.inFlight = null;
    if (!this.moving) this.flush();
  }

  flush() {
    clearTimeout(this.timer);
    this.reminder.stop();
    const changes = this.waiting;
    this.waiting = {};
    const any = Object.keys(changes).length > 0;
    this.inFlight = any ? { changes, gesture: this.gesture, message: `${performance.now()}` } : null;
    this.root.toggleAttribute("data-sending", any);
    if (!any) return;
    const sent = this.inFlight;
    this.send(sent);
    this.reminder.start(() => this.send(sent));
    this.timer = setTimeout(() => this.hurry(), LONGEST_WAIT_MS);
  }

  // The page is slow, so a newer value interrupts it. What it has not confirmed goes again.
  hurry() {
    const { redraws, ...unconfirmed } = this.inFlight.received ? {} : this.inFlight.changes;
    if (Object.keys(this.waiting).length || this.inFlight.received) {
      this.waiting = { ...unconfirmed, ...this.waiting };
      this.flush();
    } else {
      this.timer = setTimeout(() => this.hurry(), LONGEST_WAIT_MS / 4);
    }
  }

  update({ sliders, received }) {
    if (this.inFlight?.message === received) {
      this.inFlight.received = true;
      this.reminder.stop();
    }
    const ahead = this.ahead();
    sliders.forEach((spec, i) => this.sliders[i].update(spec, spec.name in ahead));
  }
}

export default function render(root, data, send) {
  root.panel ??= new Panel(root, data, send);
  root.panel.update(data);
}

export function unmount({ panel }) {
  clearTimeout(panel.timer);
  clearTimeout(panel.moving);
  panel.reminder.stop();
  window.removeEventListener("forest:drawn", panel.onDrawn);
  for (const type of TURNS) window.removeEventListener(type, panel.onTurn, true);
}
