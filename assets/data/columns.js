// The Data page's list of columns. The Python side is forest_ui/pages/data/columns.py.

import { element } from "../shell/mount.js";
import { Reminder } from "../shell/reminder.js";

const HEADINGS = ["Use", "Column", "Kind", "Blanks", "Shape", "Values"];
const KIND_NAMES = {
  number: "Number",
  date: "Date",
  "yes/no": "Yes or no",
  text: "Text",
  "exact text": "Text, as written",
};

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

function useSwitch(row, send) {
  const box = element("input", { type: "checkbox", "aria-label": `Use ${row.name}` });
  box.checked = row.used;
  box.disabled = row.useIsFixed;
  box.onchange = () => send({ name: row.name, used: box.checked });
  return box;
}

function kindMenu(row, kinds, send) {
  const options = kinds.map((kind) => element("option", { value: kind }, KIND_NAMES[kind]));
  const menu = element("select", { "aria-label": `Kind of ${row.name}` }, ...options);
  menu.value = row.kind;
  menu.disabled = row.kindIsFixed;
  menu.onchange = () => send({ name: row.name, kind: menu.value });
  return menu;
}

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

export default function draw(root, { rows, kinds, received }, sendEvent) {
  // On a large table the next click comes before the last is answered. Such edits stay on show,
  // and go again with the next, since Streamlit delivers only the latest event.
  root.edits = (root.edits ?? []).filter(({ serial }) => !(serial <= received));
  for (const edit of root.edits) Object.assign(rows.find(({ name }) => name === edit.name) ?? {}, edit);
  const reminder = (root.reminder ??= new Reminder());
  const sendEdits = () => (root.isConnected ? sendEvent({ edits: root.edits }) : reminder.stop());
  const send = (edit) => {
    root.edits.push({ ...edit, serial: Math.max(Date.now(), (root.edits.at(-1)?.serial ?? 0) + 1) });
    reminder.start(sendEdits);
    sendEdits();
  };
  if (root.edits.length) reminder.start(sendEdits);
  else reminder.stop();
  // A box that is replaced between press and release never gets its click.
  const layout = JSON.stringify(rows.map(({ used, ...rest }) => rest));
  if (layout === root.layout && root.firstChild) {
    root.querySelectorAll("tbody tr").forEach((shown, place) => {
      shown.classList.toggle("fx-unused", !rows[place].used);
      shown.querySelector("input").checked = rows[place].used;
      shown.querySelector("select").value = rows[place].kind;
    });
    return;
  }
  root.layout = layout;
  const focused = root.contains(document.activeElement) && document.activeElement.ariaLabel;
  const headings = HEADINGS.map((heading) => element("th", { scope: "col" }, heading));
  root.classList.add("fx-columns-frame");
  root.replaceChildren(
    element(
      "table",
      { class: "fx-columns", "aria-label": "Columns" },
      element("thead", {}, element("tr", {}, ...headings)),
      element("tbody", {}, ...rows.map((row) => line(row, kinds, send))),
    ),
  );
  [...root.querySelectorAll("input, select")]
    .find((control) => control.ariaLabel === focused)
    ?.focus({ preventScroll: true });
}
