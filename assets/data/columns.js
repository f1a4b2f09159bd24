// The Data page's list of columns. The Python side is forest_ui/pages/data/columns.py.

import { certain, element } from "../shell/mount.js";
import { ColumnEdits } from "./edits.js";

const HEADINGS = ["Use", "Column", "Kind", "Blanks", "Shape", "Values"];
/** @type {Record<string, string>} */
const KIND_NAMES = {
  number: "Number",
  date: "Date",
  "yes/no": "Yes or no",
  text: "Text",
  "exact text": "Text, as written",
};

/** @param {ColumnRow} row */
function bars(row) {
  const tallest = Math.max(...row.bars.map(([, rows]) => rows));
  const shape = element("div", { class: "fx-shape", role: "img" });
  const described = row.bars.map(([label, rows]) => `${label}: ${rows.toLocaleString("en")}`);
  shape.setAttribute("aria-label", described.join("; ") || "No values");
  row.bars.forEach(([, rows], index) => {
    const bar = element("i");
    bar.style.height = rows ? `max(2px, ${(100 * rows) / tallest}%)` : "0";
    shape.append(element("span", { title: described[index] }, bar));
  });
  return shape;
}

/**
 * @param {ColumnRow} row
 * @param {Send<ColumnEdit>} send
 */
function useSwitch(row, send) {
  const box = element("input", { type: "checkbox", "aria-label": `Use ${row.name}` });
  box.checked = row.used;
  box.disabled = row.useIsFixed;
  box.onchange = () => send({ name: row.name, used: box.checked });
  return box;
}

/**
 * @param {ColumnRow} row
 * @param {string[]} kinds
 * @param {Send<ColumnEdit>} send
 */
function kindMenu(row, kinds, send) {
  const options = kinds.map((kind) => element("option", { value: kind }, KIND_NAMES[kind]));
  const menu = element("select", { "aria-label": `Kind of ${row.name}` }, ...options);
  menu.value = row.kind;
  menu.disabled = row.kindIsFixed;
  menu.onchange = () => send({ name: row.name, kind: menu.value });
  return menu;
}

/**
 * @param {ColumnRow} row
 * @param {string[]} kinds
 * @param {Send<ColumnEdit>} send
 */
function line(row, kinds, send) {
  const role = row.isTarget ? "to predict" : row.reason;
  const tag = role ? element("small", row.isTarget ? { class: "fx-target" } : {}, role) : "";
  return element(
    "tr",
    row.used ? {} : { class: "fx-unused" },
    element("td", {}, useSwitch(row, send)),
    element("th", { scope: "row" }, element("span", {}, row.name), " ", tag),
    element("td", {}, kindMenu(row, kinds, send)),
    element("td", { "data-heading": "Blanks" }, row.blanks),
    element("td", {}, bars(row)),
    element("td", { title: row.description }, row.description),
  );
}

/**
 * @param {Root<{ edits: ColumnEdits, layout: string }>} root
 * @param {ColumnsData} data
 * @param {Send<{ edits: NumberedEdit[] }>} sendEvent
 */
export default function draw(root, { rows, kinds, received }, sendEvent) {
  const edits = (root.edits ??= new ColumnEdits(sendEvent));
  edits.confirm(received);
  for (const { serial, ...edit } of edits.pending) Object.assign(rows.find(({ name }) => name === edit.name) ?? {}, edit);
  // A box that is replaced between press and release never gets its click.
  const layout = JSON.stringify(rows.map(({ used, ...rest }) => rest));
  if (layout === root.layout && root.firstChild) {
    root.querySelectorAll("tbody tr").forEach((shown, place) => {
      shown.classList.toggle("fx-unused", !rows[place].used);
      certain(shown.querySelector("input")).checked = rows[place].used;
      certain(shown.querySelector("select")).value = rows[place].kind;
    });
    return;
  }
  root.layout = layout;
  const focused = root.contains(document.activeElement) && document.activeElement?.ariaLabel;
  const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  root.classList.add("fx-columns-frame");
  root.replaceChildren(
    element(
      "table",
      { class: "fx-columns", "aria-label": "Columns" },
      element("thead", {}, element("tr", {}, ...headings)),
      element("tbody", {}, ...rows.map((row) => line(row, kinds, (edit) => edits.add(edit)))),
    ),
  );
  [...root.querySelectorAll("input"), ...root.querySelectorAll("select")]
    .find((control) => control.ariaLabel === focused)
    ?.focus({ preventScroll: true });
}

/** @param {Root<{ edits: ColumnEdits }>} root */
export function unmount({ edits }) {
  edits?.close();
}
