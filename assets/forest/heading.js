// A panel's title and caption, with a picker for the tree or row that it shows.
import { element, setText } from "../shell/mount.js";

function createPicker(label, onPick) {
  const box = element("input", { type: "number", min: 1, "aria-label": label });
  const choose = (number) => {
    box.typing = false;
    box.value = Math.min(Math.max(Math.round(number) || 1, 1), box.max);
    onPick(box.valueAsNumber);
  };
  const button = (sign, name, step) => {
    const attributes = { type: "button", "aria-label": `${name} ${label.toLowerCase()}` };
    const made = element("button", attributes, sign);
    made.onclick = () => choose(box.valueAsNumber + step);
    return made;
  };
  box.oninput = () => (box.typing = true);
  box.onchange = () => choose(box.valueAsNumber);
  box.onblur = () => (box.typing = false);
  const parts = [button("‹", "Previous", -1), box, button("›", "Next", 1)];
  return element("div", { class: "fx-picker" }, label, ...parts);
}

export class Heading {
  step = element("b", { "aria-hidden": true });
  title = element("h2");
  about = element("p", {}, "\u00a0");
  node = element("div", { class: "fx-heading" }, this.step, this.title, this.about);

  constructor(onPick) {
    this.onPick = onPick;
  }

  /** Changes only the parts that are given. */
  update({ step, title, help, about, picker }) {
    if (title) {
      setText(this.step, step);
      setText(this.title, title);
      this.title.title = help;
    }
    if (about) setText(this.about, (this.about.title = about));
    if (!picker) return;
    if (!this.box) this.about.before(createPicker(picker.label, this.onPick));
    this.box ??= this.node.querySelector("input");
    this.box.max = picker.max;
    this.box.style.width = `${Math.max(3, String(picker.max).length) + 2}ch`;
    if (!this.box.typing) this.box.value = picker.value;
  }
}
