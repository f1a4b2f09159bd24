// Joins a module in assets/ to Streamlit. The Python side is forest_ui/widgets/component.py.

const assets = new URL("..", import.meta.url);
const stylesheets = new Map();
const mounted = new WeakMap();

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
async function counted(work) {
  const { dataset } = document.documentElement;
  dataset.drawing = Number(dataset.drawing ?? 0) + 1;
  try {
    return await work();
  } finally {
    dataset.drawing -= 1;
  }
}

export async function load(path, css) {
  const [module] = await counted(() =>
    Promise.all([import(new URL(path, assets)), css && loadStylesheet(css)]),
  );
  return ({ parentElement, data, setTriggerValue }) => {
    if (!mounted.has(parentElement)) {
      const root = element("div", { class: "fx-root" });
      const view = { root, send: (value) => view.trigger("event", { value }) };
      mounted.set(parentElement, view);
    }
    const view = mounted.get(parentElement);
    if (!view.root.isConnected) parentElement.append(view.root);
    view.trigger = setTriggerValue;
    const json = new TextDecoder().decode(data);
    // Streamlit calls on every run; most runs change only some of the pictures.
    const theme = parentElement.closest("[data-testid=stApp]")?.className;
    if (json !== view.json || theme !== view.theme) {
      Object.assign(view, { json, theme });
      counted(() => module.default(view.root, JSON.parse(json), view.send));
    }
    return () => {
      mounted.delete(parentElement);
      module.unmount?.(view.root);
      view.root.remove();
    };
  };
}
