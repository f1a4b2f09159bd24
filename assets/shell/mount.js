// Joins a module in assets/ to Streamlit. The Python side is forest_ui/widgets/component.py.

/**
 * @typedef {object} Mounted
 * @property {HTMLElement} root
 * @property {(json: string) => unknown} draw
 * @property {() => unknown} cleanUp
 * @property {StreamlitCall["setTriggerValue"]} [trigger]
 * @property {string | null} [json] the latest data
 * @property {string} [theme]
 */

const assets = new URL("..", import.meta.url);
/** @type {Map<string, Promise<unknown>>} */
const stylesheets = new Map();
/** @type {WeakMap<HTMLElement, Mounted>} */
const mounted = new WeakMap();

// WebKit selects whatever text a drag crosses, even one that began on something unselectable.
let dragging = false;
/** @param {Event} event */
function whilePressed({ type, target }) {
  const isPress = type === "pointerdown" && target instanceof Element;
  dragging = isPress && getComputedStyle(target).webkitUserSelect === "none";
}
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  document.addEventListener(type, whilePressed, true);
}
document.addEventListener("selectstart", (event) => dragging && event.preventDefault());

/** @param {string} path */
function loadStylesheet(path) {
  if (!stylesheets.has(path)) {
    const link = element("link", { rel: "stylesheet", href: new URL(path, assets) });
    stylesheets.set(path, new Promise((done) => (link.onload = link.onerror = done)));
    document.head.append(link);
  }
  return stylesheets.get(path);
}

/**
 * A new element. Children that are strings stay text, so users' text is safe in them.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | URL>} attributes
 * @param {...(Node | string)} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/**
 * Setting `textContent` replaces a child, after which every :has() rule is matched again.
 * @param {Element} node
 * @param {string | number} words
 */
export function setText(node, words) {
  if (!node.firstChild) node.append(String(words));
  else if (node.firstChild.nodeValue !== String(words)) node.firstChild.nodeValue = String(words);
}

/**
 * The nearest element that matches `selector`, from the event's target outwards.
 * @param {Event} event
 * @param {string} selector
 */
export function around({ target }, selector) {
  return target instanceof Element ? /** @type {HTMLElement | null} */ (target.closest(selector)) : null;
}

/**
 * For what is there by construction, so that its absence is a fault with a name.
 * @template T
 * @param {T | null | undefined} value
 */
export function certain(value) {
  if (value === null || value === undefined) throw new TypeError("A part of the page is missing");
  return value;
}

/**
 * The viewer's theme, as it applies to `node`.
 * @param {Element} node
 * @returns {Theme}
 */
export function themeOf(node) {
  const style = getComputedStyle(node);
  /** @param {string} name */
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    ink: read("text-color"),
    paper: read("background-color"),
    line: read("border-color"),
    font: read("font"),
  };
}

/**
 * Counts the modules being fetched or drawing. Tests and benchmarks wait for zero.
 * @template T
 * @param {() => Promise<T>} work
 */
export async function counted(work) {
  const { dataset } = document.documentElement;
  dataset.drawing = String(Number(dataset.drawing ?? 0) + 1);
  try {
    return await work();
  } finally {
    dataset.drawing = String(Number(dataset.drawing) - 1);
  }
}

/**
 * @param {HTMLElement} parent
 * @param {ComponentModule} module
 */
function mount(parent, module) {
  const root = element("div", { class: "fx-root" });
  /** @type {Promise<unknown>} */
  let queue = Promise.resolve();
  /** @type {Send<unknown>} */
  const send = (value) => view.trigger?.("event", { value });
  /**
   * One drawing at a time, and of those waiting only the latest.
   * @param {() => unknown} work
   */
  const inTurn = (work) => counted(() => (queue = queue.then(work).catch(reportError)));
  /** @param {string} json */
  const draw = (json) => inTurn(() => json === view.json && module.default(root, JSON.parse(json), send));
  // Streamlit also cleans up after a call that a newer one overtook, while the parent lives on.
  const cleanUp = () =>
    setTimeout(() => {
      if (parent.isConnected || !mounted.delete(parent)) return;
      view.json = null;
      inTurn(() => module.unmount?.(root));
    });
  /** @type {Mounted} */
  const view = { root, draw, cleanUp };
  mounted.set(parent, view);
  return view;
}

/**
 * @param {string} path
 * @param {string | null} css
 * @returns {Promise<(call: StreamlitCall) => unknown>}
 */
export async function load(path, css) {
  const [module] = await counted(() =>
    Promise.all([import(new URL(path, assets).href), css && loadStylesheet(css)]),
  );
  return ({ parentElement: parent, data, setTriggerValue }) => {
    if (!parent.isConnected) return;
    const view = mounted.get(parent) ?? mount(parent, module);
    if (!view.root.isConnected) parent.append(view.root);
    view.trigger = setTriggerValue;
    const json = new TextDecoder().decode(data);
    // Streamlit calls on every run; most runs change only some of the pictures.
    const theme = parent.closest("[data-testid=stApp]")?.className;
    if (json !== view.json || theme !== view.theme) {
      Object.assign(view, { json, theme });
      view.draw(json);
    }
    return view.cleanUp;
  };
}
