// The Playground: one tree beside the forest, on points that the user draws.
import { around, certain, element, themeOf } from "../shell/mount.js";
import { Slider } from "../shell/sliders.js";
import { Brush, KEYS } from "./brush.js";
import { Changes } from "./changes.js";
import { drawPlane, penFor } from "./plane.js";
import { Tools } from "./tools.js";
/** @import { PlanePen } from "./plane.js" */

const GALLERY = 12;

/**
 * Even the same words, written again, would have the whole page restyled.
 * @param {Element} node
 * @param {string} words
 */
function write(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

class Board {
  /** @type {PlaygroundData} */
  data;
  /** @type {Scene} */
  scene;
  /** @type {Map<"tree" | "forest" | number, PlanePen>} */
  pens = new Map();
  headline = element("h1");
  detail = element("p");

  /**
   * @param {HTMLElement} root
   * @param {PlaygroundData} data
   * @param {Send<NumberedChange[]>} send
   */
  constructor(root, data, send) {
    this.root = root;
    /** @param {Error} error */
    const onFailure = ({ message }) => write(this.detail, message);
    /** @param {boolean} erasing */
    const onChoice = (erasing) => root.toggleAttribute("data-erasing", erasing);
    this.changes = new Changes(root, send, (scene) => this.show(scene), onFailure);
    this.tools = new Tools(data, (change) => this.changes.make(change), onChoice);
    this.panels = { tree: this.panel("tree"), forest: this.panel("forest") };
    this.gallery = Array.from({ length: GALLERY }, (_, tree) => this.thumbnail(tree));
    this.galleryNote = element("p");
    this.sliders = data.sliders.map((spec) => this.slider(spec));
    const saplings = element("div", {}, ...this.gallery);
    const gallery = element("div", { class: "fx-saplings" }, this.galleryNote, saplings);
    saplings.onpointerleave = () => this.changes.glance(null);
    const planes = element("div", { class: "fx-planes" }, this.panels.tree.node, gallery, this.panels.forest.node);
    const dials = element("div", { class: "fx-dials" }, ...this.sliders.map(({ node }) => node));
    root.classList.add("fx-playground");
    root.append(
      element("div", { class: "fx-answer" }, this.headline, this.detail),
      ...this.tools.rows,
      element("div", { class: "fx-play-area", "data-panel": "" }, planes, dials),
    );
    root.onkeydown = (event) => {
      const key = (event.ctrlKey || event.metaKey) && !around(event, "input") && event.key.toLowerCase();
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.changes.make({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
    };
    this.watcher = new ResizeObserver(() => this.newPens());
    for (const { canvas } of Object.values(this.panels)) this.watcher.observe(canvas);
  }

  /** @param {"tree" | "forest"} which */
  panel(which) {
    const canvas = element("canvas", { class: "fx-canvas", tabindex: 0, role: "application" });
    /** @type {(path: Pair[], erasing: boolean) => void} */
    const stroke = (path, erasing) =>
      this.changes.move({ do: "stroke", path: [...path], answer: erasing ? null : this.tools.answer });
    const { cursor } = new Brush(canvas, stroke, () => this.changes.finish());
    const [title, caption] = [element("h2"), element("p")];
    const plane = element("div", {}, canvas, cursor, element("small", {}, KEYS));
    const node = element("figure", { class: `fx-plane fx-of-${which}` }, title, plane, caption);
    return { node, canvas, title, caption };
  }

  /** @param {number} tree */
  thumbnail(tree) {
    const node = element("button", { type: "button", "aria-label": `Tree ${tree + 1}` }, element("canvas"));
    /** @type {Change} */
    const change = { do: "dial", name: "tree", value: tree };
    node.onpointerenter = ({ pointerType }) => pointerType !== "touch" && this.changes.glance(change);
    node.onclick = () => {
      this.changes.make(change);
      this.changes.glance(null);
    };
    return node;
  }

  /** @param {DialSpec} spec */
  slider(spec) {
    const slider = new Slider(spec, (value) => this.changes.move({ do: "dial", name: spec.name, value }, true));
    slider.track.onlostpointercapture = slider.track.onblur = () => this.changes.finish();
    slider.box.addEventListener("change", () => this.changes.finish());
    return slider;
  }

  /** @param {PlaygroundData} data */
  update(data) {
    this.data = data;
    if (!this.scene) this.show(data.scene);
    if (JSON.stringify(themeOf(this.root)) !== JSON.stringify(this.theme)) this.newPens();
    this.changes.update(data);
  }

  /** @param {Scene} scene */
  show(scene) {
    this.scene = scene;
    const { dials, captions } = scene;
    write(this.headline, scene.headline[0]);
    write(this.detail, scene.headline[1]);
    this.tools.update(scene, this.data.table);
    this.root.style.setProperty("--reach", `${200 * scene.reach}%`);
    const trees = dials.n_trees.toLocaleString("en-US");
    /** @type {Record<string, string>} */
    const titles = { tree: "One tree", forest: `The forest: ${trees} tree${dials.n_trees > 1 ? "s together" : ""}` };
    for (const [which, { canvas, title, caption }] of Object.entries(this.panels)) {
      write(title, titles[which]);
      write(caption, captions[which] ?? "");
      canvas.setAttribute("aria-label", `${titles[which]}. ${caption.textContent} ${KEYS}`);
    }
    const shown = scene.gallery.length;
    const these = `${shown < dials.n_trees ? "the first" : "the"} ${shown}`;
    write(this.galleryNote, shown > 1 ? `Trees differ. Point at one of ${these}:` : "");
    this.gallery.forEach((node, tree) => {
      node.style.visibility = shown > 1 && tree < shown ? "" : "hidden";
      node.setAttribute("aria-pressed", String(tree === dials.tree));
    });
    this.showDials(scene);
    this.draw();
    this.root.dataset.points = String(scene.points.length);
  }

  /** @param {Scene} scene */
  showDials({ dials, nInputs }) {
    this.data.sliders.forEach((spec, i) => {
      const slider = this.sliders[i];
      const max = spec.max ?? nInputs;
      const value = Math.min(dials[spec.name] ?? 0, max);
      const held = slider.spec && this.changes.pending.some(({ name }) => name === spec.name);
      slider.node.hidden = dials[spec.name] === null;
      if (!held && (value !== slider.value || max !== slider.spec.max)) slider.update({ ...spec, value, max });
    });
  }

  newPens() {
    const theme = (this.theme = themeOf(this.root));
    this.pens.set("tree", penFor(this.panels.tree.canvas, theme));
    this.pens.set("forest", penFor(this.panels.forest.canvas, theme));
    this.gallery.forEach((node, tree) => this.pens.set(tree, penFor(certain(node.querySelector("canvas")), theme)));
    this.draw();
  }

  draw() {
    for (const [which, pen] of this.pens) drawPlane(pen, this.scene, which);
  }
}

/**
 * @param {Root<{ board: Board }>} root
 * @param {PlaygroundData} data
 * @param {Send<NumberedChange[]>} send
 */
export default function render(root, data, send) {
  root.board ??= new Board(root, data, send);
  root.board.update(data);
}

/** @param {Root<{ board: Board }>} root */
export function unmount({ board }) {
  if (!board) return;
  board.watcher.disconnect();
  board.changes.finish();
  board.changes.line.drop();
}
