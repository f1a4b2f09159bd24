// A canvas that repaints on new data or a new size, with regions that can be hovered and clicked.
import { certain, element, themeOf } from "./mount.js";
import { pictureButton, SHARPNESS, SLIDE } from "./picture.js";

// The shapes of theme.class_mark on a unit circle. As glyphs, their size would depend on the font.
const MARKS = {
  "■": "M-.8-.8h1.6v1.6h-1.6z",
  "●": "M-.9 0a.9.9 0 1 0 1.8 0a.9.9 0 1 0-1.8 0",
  "▲": "M0-1L1 .8H-1z",
  "◆": "M0-1.1L1.1 0L0 1.1L-1.1 0z",
  "▼": "M0 1L1-.8H-1z",
  "★": "M0-1.1L.7 1L-1.1-.3H1.1L-.7 1z",
  "✚": "M-1-.35h2v.7h-2zM-.35-1h.7v2h-.7z",
};
export const SHAPES = new Map(Object.entries(MARKS).map(([mark, path]) => [mark, new Path2D(path)]));

export class Pen {
  /** @type {(Area & { describe: (x: number, y: number) => Found })[]} */
  regions = [];
  lastFont = "";

  /**
   * Draws on `canvas`, in the size of the element `like`.
   * @param {HTMLCanvasElement} canvas
   * @param {HTMLElement} like
   * @param {number} scale
   * @param {Theme} theme
   */
  constructor(canvas, like = canvas, scale = window.devicePixelRatio, theme = themeOf(canvas)) {
    this.width = like.clientWidth;
    this.height = like.clientHeight;
    Object.assign(canvas, { width: this.width * scale, height: this.height * scale });
    this.context = certain(canvas.getContext("2d"));
    this.context.scale(scale, scale);
    this.context.textBaseline = "middle";
    this.scale = scale;
    this.ink = theme.ink;
    this.paper = theme.paper;
    this.line = theme.line;
    this.font = theme.font;
  }

  /**
   * A rectangle, filled or else outlined.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {BoxStyle} style
   */
  box(x, y, width, height, { fill, stroke, alpha = 1, radius = 0, line = 1 }) {
    const { context } = this;
    Object.assign(context, { globalAlpha: alpha, fillStyle: fill, lineWidth: line });
    if (fill && !radius) return context.fillRect(x, y, width, height);
    context.beginPath();
    context.roundRect(x, y, width, height, radius);
    if (fill) return context.fill();
    context.strokeStyle = stroke ?? this.ink;
    context.stroke();
  }

  /**
   * @param {string} mark
   * @param {[x: number, y: number, size: number, colour: string, alpha?: number]} placing
   */
  mark(mark, ...placing) {
    this.shape(certain(SHAPES.get(mark)), ...placing);
  }

  /**
   * Fills a path, enlarged `size` times about its origin, which goes to (x, y).
   * @param {Path2D} path
   * @param {number} x
   * @param {number} y
   * @param {number} size
   * @param {string} colour
   * @param {number} alpha
   */
  shape(path, x, y, size, colour, alpha = 1) {
    const { context, scale } = this;
    context.setTransform(size * scale, 0, 0, size * scale, x * scale, y * scale);
    context.globalAlpha = alpha;
    context.fillStyle = colour;
    context.fill(path);
    context.setTransform(scale, 0, 0, scale, 0, 0);
  }

  /**
   * @param {Pair[]} points
   * @param {LineStyle} style
   */
  stroke(points, { colour = this.ink, width = 2, dash = [], alpha = 1 }) {
    const { context } = this;
    Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round", globalAlpha: alpha });
    context.setLineDash(dash);
    context.beginPath();
    for (const point of points) context.lineTo(...point);
    context.stroke();
    context.setLineDash([]);
  }

  /**
   * @param {string} words
   * @param {TextStyle} style
   */
  measure(words, { size = 13, bold = false } = {}) {
    const font = `${bold ? 650 : 400} ${size}px ${this.font}`;
    if (font !== this.lastFont) this.context.font = this.lastFont = font;
    return this.context.measureText(words).width;
  }

  /**
   * Writes `words`, cut short to fit `room`, and returns their width.
   * @param {string | number} words
   * @param {number} x
   * @param {number} y
   * @param {TextStyle} style
   */
  text(words, x, y, style = {}) {
    const { colour = this.ink, align = "left", alpha = 1, room = Infinity } = style;
    let shown = String(words).slice(0, 120);
    let width;
    while ((width = this.measure(shown, style)) > room && shown.length > 2) shown = `${shown.slice(0, -2)}…`;
    Object.assign(this.context, { fillStyle: colour, textAlign: align, globalAlpha: alpha });
    this.context.fillText(shown, x, y + 0.5);
    return width;
  }

  /**
   * `describe(x, y)` gives the tooltip, and the choice that a click sends.
   * @param {number} x
   * @param {number} y
   * @param {number} width
   * @param {number} height
   * @param {(x: number, y: number) => Found} describe
   */
  region(x, y, width, height, describe) {
    this.regions.push({ x, y, width, height, describe });
  }

  /** @param {MouseEvent} event */
  at({ offsetX, offsetY }) {
    /** @param {Area} area */
    const inside = ({ x, y, width, height }) =>
      offsetX >= x && offsetX < x + width && offsetY >= y && offsetY < y + height;
    return this.regions.findLast(inside)?.describe(offsetX, offsetY);
  }
}

/**
 * Makes a module's exports from `paint(pen, data)`, which returns the picture in words.
 * @template {object} Data
 * @param {(pen: Pen, data: Data) => string} paint
 */
export function canvasModule(paint) {
  /** @typedef {Root<{ canvas: HTMLCanvasElement, data: Data, pen: Pen, watcher: ResizeObserver }>} CanvasRoot */

  /** @param {CanvasRoot} root */
  function repaint(root) {
    const { canvas, data } = root;
    if (!data || !canvas?.clientWidth || !canvas.clientHeight) return;
    root.pen = new Pen(canvas);
    canvas.setAttribute("aria-label", paint(root.pen, data));
  }

  /**
   * @param {CanvasRoot} root
   * @param {Send<Choice>} send
   */
  function create(root, send) {
    const canvas = element("canvas", { class: "fx-canvas", role: "img" });
    canvas.onmousemove = (event) => {
      const found = root.pen?.at(event);
      canvas.title = found?.tip ?? "";
      canvas.style.cursor = found ? "pointer" : "";
    };
    canvas.onclick = (event) => {
      const found = root.pen?.at(event);
      if (found) send(found.choice);
    };
    const picture = () => {
      const image = element("canvas");
      return { title: paint(new Pen(image, canvas, SHARPNESS, SLIDE), certain(root.data)), image };
    };
    root.append(canvas, pictureButton(picture));
    root.watcher = new ResizeObserver(() => repaint(root));
    root.watcher.observe(canvas);
    document.fonts.ready.then(() => repaint(root));
    return canvas;
  }

  return {
    /**
     * @param {CanvasRoot} root
     * @param {Data & { height?: number }} data
     * @param {Send<Choice>} send
     */
    render(root, data, send) {
      root.data = data;
      root.canvas ??= create(root, send);
      if (data.height) root.canvas.style.height = `${data.height}px`;
      repaint(root);
    },
    /** @param {CanvasRoot} root */
    unmount: (root) => root.watcher?.disconnect(),
  };
}

const GROUPED = new Intl.NumberFormat("en-US");
/** @param {number} n */
export const grouped = (n) => GROUPED.format(n);
