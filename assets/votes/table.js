// Rows x trees of votes. The row's name, its results and the truth stay put while the trees scroll.
import { around, element } from "../shell/mount.js";
import { dress, legend } from "./tiles.js";

/** @param {HTMLElement[]} cells */
function pinned(cells) {
  for (const cell of cells) cell.classList.add("fx-pinned");
  return cells;
}

/**
 * @param {VoteRow} row
 * @param {VoteTableData} data
 */
function line(row, { trees, tree: selectedTree, noun }) {
  const pick = element("button", { "aria-pressed": row.selected }, row.name);
  const cells = row.votes.map(([mark, colour, pale, label], i) => {
    const title = `Tree ${trees[i] + 1}: ${label}${pale ? ` (drew this ${noun.one})` : ""}`;
    const cell = element("td", { class: "fx-tile", title, "data-tree": trees[i] }, mark);
    return dress(cell, { colour, pale, selected: row.selected && trees[i] === selectedTree });
  });
  const results = row.results.map((words) => element("td", { title: words }, words));
  const start = pinned([element("th", { scope: "row" }, pick), ...results]);
  return element("tr", { "data-row": row.index }, ...start, ...cells);
}

/**
 * @param {Root<{ tree: number }>} root
 * @param {VoteTableData} data
 * @param {Send<{ row: number, tree: number | null }>} send
 */
export default function render(root, data, send) {
  if (!root.firstChild) root.append(element("div", { class: "fx-vote-table" }), element("div"));
  const [scroller, key] = root.children;
  /** @param {string} words */
  const heading = (words) => element("th", { scope: "col" }, words);
  const head = [...pinned(data.headings.map(heading)), ...data.trees.map((t) => heading(`${t + 1}`))];
  const body = element("tbody", {}, ...data.rows.map((row) => line(row, data)));
  const table = element("table", { "aria-label": `Votes by ${data.noun.one} and tree` });
  table.append(element("thead", {}, element("tr", {}, ...head)), body);
  body.onclick = (event) => {
    const tree = around(event, "td")?.dataset.tree;
    const row = around(event, "tr")?.dataset.row;
    if (row) send({ row: Number(row), tree: tree ? Number(tree) : null });
  };
  const hadFocus = scroller.contains(document.activeElement);
  scroller.replaceChildren(table);
  key.replaceChildren(legend(data.legend));
  const lefts = head.slice(0, data.headings.length).map((cell) => cell.offsetLeft);
  for (const { cells } of table.rows) {
    lefts.forEach((left, i) => (cells[i].style.left = `${left}px`));
  }
  // Bring a newly selected tree into view, but otherwise leave the scrolling to the user.
  const column = head[data.headings.length + data.trees.indexOf(data.tree)];
  if (root.tree !== data.tree) {
    scroller.scrollLeft = column.offsetLeft + 3 * column.offsetWidth - scroller.clientWidth;
  }
  root.tree = data.tree;
  const picked = table.querySelector("[aria-pressed=true]");
  if (hadFocus && picked instanceof HTMLElement) picked.focus({ preventScroll: true });
}
