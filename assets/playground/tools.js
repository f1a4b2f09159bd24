// The two rows of buttons: where the points come from, and what the brush does.
import { certain, element } from "../shell/mount.js";

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} title
 */
function button(label, onclick, title = "") {
  return Object.assign(element("button", { type: "button", class: "fx-button" }, label), { onclick, title });
}

/** @type {(label: string, ...children: HTMLElement[]) => HTMLElement} */
const group = (label, ...children) =>
  element("div", { role: "group", "aria-label": label }, element("span", {}, label), ...children);

/** @type {(node: Element, pressed: boolean) => void} */
const press = (node, pressed) => node.setAttribute("aria-pressed", String(pressed));

export class Tools {
  chosen = 0; // a place among the brushes, or -1 for the eraser
  /** @type {BrushSpec[]} */
  offered = [];
  /** @type {string[]} */
  names = [];
  /** @type {string[][]} */
  lists = [];
  state = "";

  /**
   * @param {PlaygroundData} data
   * @param {(change: Change) => void} make
   * @param {(erasing: boolean) => void} onChoice
   */
  constructor({ shapes }, make, onChoice) {
    this.onChoice = onChoice;
    const starts = Object.entries({ ...shapes, table: "Your table" });
    this.shapes = new Map(starts.map(([key, label]) => [key, button(label, () => make({ do: "shape", key }))]));
    this.sides = ["Across", "Up"].map((name) => element("select", { "aria-label": name, class: "fx-button" }));
    for (const [i, select] of this.sides.entries()) {
      select.onchange = () => {
        const names = this.sides.map(({ value }) => value);
        if (names[0] === names[1]) names[1 - i] = this.names[i]; // they swap
        make({ do: "shape", key: "table", across: names[0], up: names[1] });
      };
    }
    this.columns = element("div", {}, "→", this.sides[0], "↑", this.sides[1]);
    this.brushes = element("div");
    this.eraser = button("Erase", () => this.choose(-1));
    this.stray = button("Add a stray point", () => make({ do: "stray" }));
    this.undo = button("Undo", () => make({ do: "undo" }));
    this.redo = button("Redo", () => make({ do: "redo" }));
    this.clear = button("Clear", () => make({ do: "clear" }));
    this.use = button("Use as the table", () => make({ do: "use" }));
    this.stray.title = "Put one point where it does not belong, and see what it does";
    this.use.title = "Open these points on every other page. Your other tables are kept";
    this.stray.classList.add("fx-primary");
    /** @param {...HTMLElement} children */
    const row = (...children) => element("div", { class: "fx-tools" }, ...children);
    this.rows = [
      row(group("Start from", ...this.shapes.values()), this.columns, this.use),
      row(group("Draw", this.brushes, this.eraser), this.stray, element("div", {}, this.undo, this.redo, this.clear)),
    ];
  }

  /** What the brush adds, or null if it erases. */
  get answer() {
    return this.chosen < 0 ? null : this.offered[this.chosen].answer;
  }

  /** @param {number} place */
  choose(place) {
    this.chosen = place;
    [...this.brushes.children].forEach((node, i) => press(node, i === place));
    press(this.eraser, place < 0);
    this.onChoice(place < 0);
  }

  /**
   * @param {Scene} scene
   * @param {PlaygroundData["table"]} table
   */
  update(scene, table) {
    const { source, across, up, brushes, undo, redo } = scene;
    const state = JSON.stringify([source, across, up, brushes, undo, redo, !scene.points.length, table]);
    if (state === this.state) return;
    this.state = state;
    for (const [key, node] of this.shapes) press(node, key === scene.source);
    const title = table.drawable ? `Two columns of ${table.name}` : `${table.name} has too few columns`;
    Object.assign(certain(this.shapes.get("table")), { title, disabled: !table.drawable });
    this.updateColumns(scene, table);
    if (JSON.stringify(brushes) !== JSON.stringify(this.offered)) this.offer(brushes);
    // Not `disabled`, which would drop the keyboard's focus.
    /** @type {(node: HTMLElement, is: unknown) => void} */
    const able = (node, is) => node.setAttribute("aria-disabled", String(!is));
    for (const node of [this.stray, this.clear, this.use]) able(node, scene.points.length);
    for (const [name, verb] of /** @type {const} */ ([["undo", "Take back"], ["redo", "Bring back"]])) {
      able(this[name], scene[name]);
      this[name].title = scene[name] ? `${verb} ${scene[name]}` : "";
    }
  }

  /**
   * @param {Scene} scene
   * @param {PlaygroundData["table"]} table
   */
  updateColumns(scene, table) {
    this.names = [scene.across.name, scene.up.name];
    const lists = [table.across, table.up];
    this.columns.hidden = scene.source !== "table" || !lists.every((list, i) => list.includes(this.names[i]));
    this.sides.forEach((select, i) => {
      if (this.lists[i] !== lists[i]) select.replaceChildren(...lists[i].map((name) => new Option(name, name)));
      select.value = this.names[i];
    });
    this.lists = lists;
  }

  /** @param {BrushSpec[]} brushes */
  offer(brushes) {
    this.offered = brushes;
    const nodes = brushes.map(({ colour, mark, name }, i) => {
      const node = button(name, () => this.choose(i));
      node.prepend(element("b", { style: `color: ${colour}`, "aria-hidden": true }, `${mark} `));
      return node;
    });
    this.brushes.replaceChildren(...nodes);
    this.choose(Math.min(this.chosen, brushes.length - 1));
  }
}
