// The Playground: one tree beside the forest, on points that the user draws.
import { element, themeOf } from "../shell/mount.js";
import { Slider } from "../shell/sliders.js";
import { Brush, KEYS } from "./brush.js";
import { Changes } from "./changes.js";
import { drawPlane, penFor } from "./plane.js";
import { Tools } from "./tools.js";

const GALLERY = 12;

// Even the same words, written again, would have the whole page restyled.
function write(node, words) {
  if (node.textContent !== words) node.textContent = words;
}

class Board {
  constructor(root, data, send) {
    this.root = root;
    const onFailure = ({ message }) => write(this.detail, message);
    const onChoice = (erasing) => root.toggleAttribute("data-erasing", erasing);
    this.changes = new Changes(root, send, (scene) => this.show(scene), onFailure);
    this.tools = new Tools(data, (change) => this.changes.make(change), onChoice);
    [this.headline, this.detail] = [element("h1"), element("p")];
    this.panels = { tree: this.panel("tree"), forest: this.panel("forest") };
    this.gallery = Array.from({ length: GALLERY }, (_, tree) => this.thumbnail(tree));
    this.galleryNote = element("p");
    this.sliders = data.sliders.map((spec) => this.slider(spec));
    const gallery = element("div", { class: "fx-saplings" }, this.galleryNote, element("div", {}, ...this.gallery));
    gallery.lastChild.onpointerleave = () => this.changes.glance(null);
    const planes = element("div", { class: "fx-planes" }, this.panels.tree.node, gallery, this.panels.forest.node);
    const dials = element("div", { class: "fx-dials" }, ...this.sliders.map(({ node }) => node));
    root.classList.add("fx-playground");
    root.append(
      element("div", { class: "fx-answer" }, this.headline, this.detail),
      ...this.tools.rows,
      element("div", { class: "fx-play-area", "data-panel": "" }, planes, dials),
    );
    root.onkeydown = (event) => {
      const key = (event.ctrlKey || event.metaKey) && !event.target.matches("input") && event.key.toLowerCase();
      if (key !== "z" && key !== "y") return;
      event.preventDefault();
      this.changes.make({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
    };
    this.watcher = new ResizeObserver(() => this.newPens());
    for (const { canvas } of Object.values(this.panels)) this.watcher.observe(canvas);
  }

  panel(which) {
    const canvas = element("canvas", { class: "fx-canvas", tabindex: 0, role: "application" });
    const stroke = (path, erasing) =>
      this.changes.move({ do: "stroke", path: [...path], answer: erasing ? null : this.tools.answer });
    const { cursor } = new Brush(canvas, stroke, () => this.changes.finish());
    const [title, caption] = [element("h2"), element("p")];
    const plane = element("div", {}, canvas, cursor, element("small", {}, KEYS));
    const node = element("figure", { class: `fx-plane fx-of-${which}` }, title, plane, caption);
    return { node, canvas, title, caption };
  }

  thumbnail(tree) {
    const node = element("button", { type: "button", "aria-label": `Tree ${tree + 1}` }, element("canvas"));
    const change = { do: "dial", name: "tree", value: tree };
    node.onpointerenter = ({ pointerType }) => pointerType !== "touch" && this.changes.glance(change);
    node.onclick = () => {
      this.changes.make(change);
      this.changes.glance(null);
    };
    return node;
  }

  slider(spec) {
    const slider = new Slider(spec, (value) => this.changes.move({ do: "dial", name: spec.name, value }, true));
    slider.track.onlostpointercapture = slider.track.onblur = () => this.changes.finish();
    slider.box.addEventListener("change", () => this.changes.finish());
    return slider;
  }

  update(data) {
    this.data = data;
    if (!this.scene) this.show(data.scene);
    if (JSON.stringify(themeOf(this.root)) !== JSON.stringify(this.theme)) this.newPens();
    this.changes.update(data);
  }

  show(scene) {
    this.scene = scene;
    const { dials, captions } = scene;
    write(this.headline, scene.headline[0]);
    write(this.detail, scene.headline[1]);
    this.tools.update(scene, this.data.table);
    this.root.style.setProperty("--reach", `${200 * scene.reach}%`);
    const trees = dials.n_trees.toLocaleString("en-US");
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
      node.setAttribute("aria-pressed", tree === dials.tree);
    });
    this.showDials(scene);
    this.draw();
    this.root.dataset.points = scene.points.length;
  }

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
    this.theme = themeOf(this.root);
    const canvases = [
      ...Object.entries(this.panels).map(([which, { canvas }]) => [which, canvas]),
      ...this.gallery.map((node, tree) => [tree, node.firstChild]),
    ];
    this.pens = new Map(canvases.map(([which, canvas]) => [which, penFor(canvas, this.theme)]));
    this.draw();
  }

  draw() {
    for (const [which, pen] of this.pens ?? []) drawPlane(pen, this.scene, which);
  }
}

export default function render(root, data, send) {
  root.board ??= new Board(root, data, send);
  root.board.update(data);
}

export function unmount({ board }) {
  board.watcher.disconnect();
  board.changes.finish();
  board.changes.line.drop();
}
