// Joins a module in assets/ to Streamlit. The Python side is forest_ui/widgets/component.py.

const assets = new URL("..", import.meta.url);
const stylesheets = new Map();
const mounted = new WeakMap();

// WebKit selects whatever text a drag crosses, even one that began on something unselectable.
let dragging = false;
const whilePressed = ({ type, target }) =>
  (dragging = type === "pointerdown" && getComputedStyle(target).webkitUserSelect === "none");
for (const type of ["pointerdown", "pointerup", "pointercancel"]) {
  document.addEventListener(type, whilePressed, true);
}
document.addEventListener("selectstart", (event) => dragging && event.preventDefault());

function loadStylesheet(path) {
  if (!stylesheets.has(path)) {
    const link = element("link", { rel: "stylesheet", href: new URL(path, assets) });
    stylesheets.set(path, new Promise((done) => (link.onload = link.onerror = done)));
    document.head.append(link);
  }
  return stylesheets.get(path);
}

/** A new element. Children that are strings stay text, so users' text is safe in them. */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** Setting `textContent` replaces a child, after which every :has() rule is matched again. */
export function setText(node, words) {
  if (!node.firstChild) node.append(String(words));
  else if (node.firstChild.data !== String(words)) node.firstChild.data = words;
}

/** The viewer's theme, as it applies to `node`. */
export function themeOf(node) {
  const style = getComputedStyle(node);
  const read = (name) => style.getPropertyValue(`--st-${name}`).trim();
  return {
    ink: read("text-color"),
    paper: read("background-color"),
    line: read("border-color"),
    font: read("font"),
  };
}

// Modules being fetched or drawing. Tests and benchmarks wait for this to reach zero.
export async function counted(work) {
  const { dataset } = document.documentElement;
  dataset.drawing = Number(dataset.drawing ?? 0) + 1;
  try {
    return await work();
  } finally {
    dataset.drawing -= 1;
  }
}

function mount(parent, module) {
  const root = element("div", { class: "fx-root" });
  const view = { root, queue: Promise.resolve() };
  const send = (value) => view.trigger("event", { value });
  // One drawing at a time, and of those waiting only the latest.
  const inTurn = (work) => counted(() => (view.queue = view.queue.then(work).catch(reportError)));
  view.draw = (json) =>
    inTurn(() => json === view.json && module.default(root, JSON.parse(json), send));
  // Streamlit also cleans up after a call that a newer one overtook, while the parent lives on.
  view.cleanUp = () =>
    setTimeout(() => {
      if (parent.isConnected || !mounted.delete(parent)) return;
      view.json = null;
      inTurn(() => module.unmount?.(root));
    });
  mounted.set(parent, view);
  return view;
}

export async function load(path, css) {
  const [module] = await counted(() =>
    Promise.all([import(new URL(path, assets)), css && loadStylesheet(css)]),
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
