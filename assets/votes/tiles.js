// Groups of small buttons, each a tree or a row. Arrow keys move within a group.
import { around, element } from "../shell/mount.js";

/** @typedef {Root<{ json: string, choice: Choice }>} TileButton */

/** @param {Element} parent */
const childrenOf = (parent) => /** @type {HTMLElement[]} */ ([...parent.children]);

/**
 * Gives a tile, a swatch or a table cell its colour and state.
 * @param {HTMLElement} node
 * @param {TileStyle} style
 */
export function dress(node, { colour, pale, ringed, selected }) {
  node.style.setProperty("--colour", colour ?? "");
  node.toggleAttribute("data-coloured", Boolean(colour));
  node.toggleAttribute("data-pale", Boolean(pale));
  node.toggleAttribute("data-ringed", Boolean(ringed));
  node.toggleAttribute("data-selected", Boolean(selected));
  return node;
}

/** @param {LegendEntry[]} entries */
export function legend(entries) {
  /** @param {LegendEntry} each */
  const entry = (each) => {
    const swatch = element("i", { class: "fx-tile", "aria-hidden": "true" }, each.mark ?? "");
    return element("li", {}, dress(swatch, each), each.text);
  };
  return element("ul", { class: "fx-tile-legend" }, ...entries.map(entry));
}

/**
 * Tiles are changed in place, so the focus stays and a thousand of them redraw quickly.
 * @param {TileButton} button
 * @param {Tile} tile
 */
function fill(button, tile) {
  const json = JSON.stringify(tile);
  if (button.json === json) return;
  Object.assign(dress(button, tile), { json, title: tile.tip, choice: tile.choice });
  button.setAttribute("aria-label", tile.tip);
  const parts = /** @type {const} */ ([["span", tile.name], ["b", tile.mark], ["sup", tile.badges]]);
  button.replaceChildren(...parts.flatMap(([tag, words]) => (words ? [element(tag, {}, words), " "] : [])));
}

/**
 * @param {Element} parent
 * @param {number} count
 * @param {() => HTMLElement} make
 */
function resize(parent, count, make) {
  while (parent.children.length > count) parent.lastChild?.remove();
  while (parent.children.length < count) parent.append(make());
  return childrenOf(parent);
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement[]} tiles
 */
function moveFocus(event, tiles) {
  const perLine = tiles.filter((tile) => tile.offsetTop === tiles[0].offsetTop).length;
  const at = tiles.findIndex((tile) => tile === event.target);
  /** @type {Record<string, number>} */
  const steps = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -perLine, ArrowDown: perLine };
  const to = { Home: 0, End: tiles.length - 1 }[event.key] ?? at + steps[event.key];
  if (!tiles[to]) return;
  event.preventDefault();
  [tiles[at].tabIndex, tiles[to].tabIndex] = [-1, 0];
  tiles[to].focus();
}

/** @param {Send<Choice>} send */
function newGroup(send) {
  const tiles = element("div", { class: "fx-tiles", role: "toolbar" });
  tiles.onkeydown = (event) => moveFocus(event, childrenOf(tiles));
  tiles.onclick = (event) => {
    /** @type {TileButton | null} */
    const button = around(event, "button");
    if (button?.choice) send(button.choice);
  };
  return element("section", {}, element("p"), tiles);
}

/**
 * @param {HTMLElement} root
 * @param {TilesData} data
 * @param {Send<Choice>} send
 */
export default function render(root, data, send) {
  if (!root.firstChild) root.append(element("div", { class: "fx-tile-groups" }), element("div"));
  const [groups, key] = childrenOf(root);
  groups.dataset.size = data.size;
  resize(groups, data.groups.length, () => newGroup(send)).forEach((section, i) => {
    const { title, tiles } = data.groups[i];
    const [heading, place] = childrenOf(section);
    heading.textContent = title;
    place.setAttribute("aria-label", title);
    place.style.setProperty("--letters", String(Math.max(0, ...tiles.map(({ mark }) => mark?.length ?? 0))));
    const buttons = resize(place, tiles.length, () => element("button", { class: "fx-tile" }));
    const entry = Math.max(0, tiles.findIndex(({ selected }) => selected));
    buttons.forEach((button, j) => {
      fill(button, tiles[j]);
      button.tabIndex = j === entry ? 0 : -1;
    });
  });
  key.replaceChildren(...(data.legend.length ? [legend(data.legend)] : []));
}
