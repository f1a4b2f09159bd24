// Makes the picture that Python drew answer the mouse and the keyboard.
import { around, element } from "../shell/mount.js";
import { Camera, centreOf } from "./camera.js";
import { save } from "./save.js";

const ZOOM_STEP = 1.3;
const PAN_STEP = 60;

/**
 * @param {Root<{ diagram: TreeDiagram }>} root
 * @param {DiagramData} data
 * @param {Send<DiagramEvent>} send
 */
export default function render(root, data, send) {
  root.diagram ??= new TreeDiagram(root, send);
  return root.diagram.update(data);
}

/** @param {Root<{ diagram: TreeDiagram }>} root */
export function unmount(root) {
  root.diagram?.camera.resizes.disconnect();
}

/**
 * @param {string} label
 * @param {string} title
 * @param {() => void} onclick
 * @param {string} name
 */
function button(label, title, onclick, name = label) {
  return Object.assign(element("button", { title, "aria-label": name }, label), { onclick });
}

class TreeDiagram {
  /** @type {DiagramData} */
  data;
  /** @type {SVGElement[]} */
  nodes = [];
  /** @type {HTMLButtonElement} */
  refold;
  /** @type {HTMLButtonElement} */
  unfold;
  /** @type {number | null} */
  awaitedFile = null;

  /**
   * @param {HTMLElement} root
   * @param {Send<DiagramEvent>} send
   */
  constructor(root, send) {
    this.root = root;
    this.send = send;
    this.canvas = element("div", { class: "canvas" });
    const viewport = element("div", { class: "viewport" }, this.canvas);
    viewport.onclick = (event) => this.click(event);
    viewport.onkeydown = (event) => this.press(event);
    this.camera = new Camera(viewport, this.canvas);
    this.legend = element("span", { class: "legend" });
    this.note = element("span", { class: "note" });
    root.classList.add("fx-tree");
    const more = element("span", { class: "more" }, "Drag to see more");
    viewport.append(more);
    root.append(viewport, ...this.tools(), element("div", { class: "key" }, this.legend, this.note));
  }

  tools() {
    const { camera } = this;
    const zooming = [
      button("+", "Zoom in (+, or Ctrl and the wheel)", () => camera.zoom(ZOOM_STEP), "Zoom in"),
      button("−", "Zoom out (−). Drag to move", () => camera.zoom(1 / ZOOM_STEP), "Zoom out"),
      button("Fit", "Fit the picture to its frame (0)", () => camera.fit()),
    ];
    this.refold = button("Refold", "Go back to the folds that fit the frame", () => {
      camera.reset();
      this.send({ refold: true });
    });
    this.unfold = button("Unfold", "Unfold every folded branch by one level", () =>
      this.send({ fold: Object.fromEntries(this.having("folded").map((n) => [n.dataset.place, true])) }),
    );
    const formats = ["SVG", "PNG", "DOT"].map((format) =>
      button(format, `Download as ${format}`, () => {
        menu.open = false;
        this.awaitedFile = Date.now();
        this.send({ save: { id: this.awaitedFile, format: format.toLowerCase() } });
      }),
    );
    const summary = element("summary", { title: "Download the picture as it is folded now" }, "Save");
    const menu = element("details", {}, summary, element("div", { class: "menu" }, ...formats));
    return [
      element("div", { class: "tools left" }, ...zooming),
      element("div", { class: "tools right" }, this.refold, this.unfold, menu),
    ];
  }

  /** @param {DiagramData} data */
  async update(data) {
    const before = this.data;
    this.data = data;
    this.root.style.setProperty("--tree-height", data.height ? `${data.height}px` : "100%");
    this.refold.hidden = !data.refoldable;
    this.redraw();
    if (before && before.selected !== data.selected) this.camera.revealSelected();
    if (data.file && data.file.id === this.awaitedFile) {
      this.awaitedFile = null;
      await save(data.file);
    }
  }

  redraw() {
    const { data, camera } = this;
    const { svg, note } = data;
    if (this.shown === data.key + svg) return;
    this.shown = data.key + svg;

    const focused = this.nodes.find((node) => node === document.activeElement)?.dataset.place;
    this.canvas.innerHTML = svg;
    this.canvas.firstElementChild?.setAttribute("role", "tree");
    this.nodes = /** @type {SVGElement[]} */ ([...this.canvas.querySelectorAll(".node")]);
    this.nodes.forEach(describe);
    const current = this.at(focused) ?? this.having("selected")[0] ?? this.nodes[0];
    current.tabIndex = 0;
    if (focused !== undefined) current.focus({ preventScroll: true });

    this.legend.replaceChildren(
      ...data.legend.map(([label, colour]) =>
        element("span", {}, colour ? element("i", { style: `background: ${colour}` }) : "", label),
      ),
    );
    this.note.textContent = note;
    this.unfold.hidden = !this.having("folded").length;

    camera.look(data.key, this.nodes);
    if (camera.held) {
      const node = this.at(camera.held.place);
      camera.restore(node, node ? this.below(node) : []);
    }
  }

  /** @param {string | undefined} place */
  at(place) {
    return this.nodes.find((node) => node.dataset.place === place);
  }

  /** @param {string} flag */
  having(flag) {
    return this.nodes.filter((node) => flag in node.dataset);
  }

  /** @param {SVGElement} node */
  below(node) {
    return this.nodes.filter((other) => other.dataset.above === node.dataset.node);
  }

  /** @param {Event} event */
  nodeOf(event) {
    return this.at(around(event, ".node")?.dataset.place);
  }

  /** @param {MouseEvent} event */
  click(event) {
    const node = this.nodeOf(event);
    if (this.camera.dragged || !node) return;
    this.focus(node);
    if (around(event, ".fold")) this.toggle(node);
    else this.choose(node);
  }

  /** @param {SVGElement} node */
  choose(node) {
    if (this.data.selectable) this.send({ select: Number(node.dataset.node) });
    else this.toggle(node);
  }

  /** @param {SVGElement} node */
  toggle(node) {
    if (!node.querySelector(".fold")) return;
    this.camera.hold(node);
    this.send({ fold: { [node.dataset.place ?? ""]: "folded" in node.dataset } });
  }

  /** @param {SVGElement} node */
  focus(node) {
    for (const other of this.nodes) other.tabIndex = other === node ? 0 : -1;
    node.focus({ preventScroll: true });
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const node = this.nodeOf(event);
    if (!node || event.ctrlKey || event.metaKey || event.altKey) return;
    const { camera, nodes } = this;
    const level = nodes.filter((other) => other.dataset.y === node.dataset.y);
    level.sort((a, b) => centreOf(a).x - centreOf(b).x);
    const children = this.below(node);
    /** @type {(other: SVGElement | undefined, dx: number, dy: number) => unknown} */
    const go = (other, dx, dy) => {
      if (event.shiftKey) return camera.pan(PAN_STEP * dx, PAN_STEP * dy);
      if (!other) return dy < 0 && this.toggle(node);
      this.focus(other);
      camera.reveal(other);
    };
    const action = {
      ArrowLeft: () => go(level[level.indexOf(node) - 1], 1, 0),
      ArrowRight: () => go(level[level.indexOf(node) + 1], -1, 0),
      ArrowUp: () => go(nodes.find((other) => other.dataset.node === node.dataset.above), 0, 1),
      ArrowDown: () => go(children.find((child) => "lit" in child.dataset) ?? children[0], 0, -1),
      Enter: () => this.choose(node),
      " ": () => this.toggle(node),
      "+": () => camera.zoom(ZOOM_STEP),
      "=": () => camera.zoom(ZOOM_STEP),
      "-": () => camera.zoom(1 / ZOOM_STEP),
      0: () => camera.fit(),
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }
}

/** @param {SVGElement} node */
function describe(node) {
  const { place = "", leaf, folded, lit, selected } = node.dataset;
  const branch = { y: "If yes: ", n: "If no: " }[place.slice(-1)] ?? "";
  const onPath = lit === undefined ? "" : ". On the lit path";
  node.setAttribute("role", "treeitem");
  // Named as it reads, for voice control. Its <title> is the full description.
  const lines = [...node.querySelectorAll("text")].map((line) => line.textContent);
  node.ariaLabel = branch + lines.filter((line) => line !== "−").join(" ") + onPath;
  node.ariaLevel = String(place.length + 1);
  node.ariaSelected = String(selected !== undefined);
  if (leaf === undefined) node.ariaExpanded = String(folded === undefined);
  node.tabIndex = -1;
}
