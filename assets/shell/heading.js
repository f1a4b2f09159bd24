// A panel's title and caption, with a picker for the tree or row that it shows.
import { element } from "./mount.js";

function createPicker(label, send) {
  const box = element("input", { type: "number", min: 1, "aria-label": label });
  const choose = (number) => {
    box.typing = false;
    box.value = Math.min(Math.max(Math.round(number) || 1, 1), box.max);
    send(box.valueAsNumber);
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

export default function render(root, { step, title, about, help, picker }, send) {
  if (!root.firstChild) {
    root.classList.add("fx-heading");
    root.append(element("b", { "aria-hidden": true }, step), element("h2"), element("p"));
    if (picker) root.lastChild.before(createPicker(picker.label, send));
  }
  Object.assign(root.querySelector("h2"), { textContent: title, title: help });
  Object.assign(root.querySelector("p"), { textContent: about, title: about });
  const box = root.querySelector("input");
  if (!box) return;
  box.max = picker.max;
  box.style.width = `${String(picker.max).length + 2}ch`;
  if (!box.typing) box.value = picker.value;
}
