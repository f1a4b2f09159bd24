// A panel's title and caption, with a picker for the tree or row that it shows.
import { element, setText } from "../shell/mount.js";

/**
 * @param {string} label
 * @param {(number: number) => void} onPick
 */
function createPicker(label, onPick) {
  const box = element("input", { type: "number", min: 1, "aria-label": label });
  let typing = false;
  let unnumbered = 0; // the place to step from while the box is empty
  /** @param {number} number */
  const choose = (number) => {
    typing = false;
    box.valueAsNumber = Math.min(Math.max(Math.round(number) || 1, 1), Number(box.max));
    onPick(box.valueAsNumber);
  };
  /** @type {(sign: string, name: string, step: number) => HTMLElement} */
  const button = (sign, name, step) => {
    const attributes = { type: "button", "aria-label": `${name} ${label.toLowerCase()}` };
    const made = element("button", attributes, sign);
    made.onclick = () => choose((box.valueAsNumber || unnumbered) + step);
    return made;
  };
  box.oninput = () => (typing = true);
  box.onchange = () => choose(box.valueAsNumber);
  box.onblur = () => (typing = false);
  const parts = [button("‹", "Previous", -1), box, button("›", "Next", 1)];
  /** @type {(value: number | null, max: number, place?: number) => void} */
  const show = (value, max, place = 0) => {
    unnumbered = place;
    box.max = String(max);
    box.style.width = `${Math.max(3, box.max.length) + 2}ch`;
    if (!typing) box.value = String(value ?? "");
  };
  return { node: element("div", { class: "fx-picker" }, label, ...parts), show };
}

export class Heading {
  step = element("b", { "aria-hidden": true });
  title = element("h2");
  about = element("p", {}, "\u00a0");
  node = element("div", { class: "fx-heading" }, this.step, this.title, this.about);

  /** @param {(number: number) => void} onPick */
  constructor(onPick = () => {}) {
    this.onPick = onPick;
  }

  /**
   * Changes only the parts that are given.
   * @param {HeadingData} heading
   */
  update({ step = 0, title, help = "", about, picker }) {
    if (title) {
      setText(this.step, step);
      setText(this.title, title);
      this.title.title = help;
    }
    if (about) setText(this.about, (this.about.title = about));
    if (!picker) return;
    if (!this.picker) {
      this.picker = createPicker(picker.label, this.onPick);
      this.about.before(this.picker.node);
    }
    this.picker.show(picker.value, picker.max, picker.place);
  }
}
