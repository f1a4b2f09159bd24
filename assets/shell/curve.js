// OOB error as trees are added. Plotly could draw it, but loading Plotly would hold up the first
// picture by a second, and its redraw would slow every drag.
import { canvasModule, grouped } from "./canvas.js";

const MARKED_TREES = 40;
const LABEL = { size: 12, alpha: 0.8 };

/** About `count` round values from 0 to `top`. */
function ticks(top, count, smallest = 0) {
  const power = 10 ** Math.floor(Math.log10(top / count));
  const round = [1, 2, 5, 10].map((times) => times * power).find((each) => top / each <= count);
  const step = Math.max(round ?? 10 * power, smallest);
  return Array.from({ length: Math.floor(top / step + 1e-9) + 1 }, (_, i) => i * step);
}

function stroke(pen, points, colour, width, dash = []) {
  const { context } = pen;
  Object.assign(context, { strokeStyle: colour, lineWidth: width, lineJoin: "round", globalAlpha: 1 });
  context.setLineDash(dash);
  context.beginPath();
  for (const point of points) context.lineTo(...point);
  context.stroke();
  context.setLineDash([]);
}

function paint(pen, { errors, scored, nRows, baseline, forward, lastTree, tree, share, names, colours }) {
  const style = share ? "percent" : "decimal";
  const show = new Intl.NumberFormat("en-US", { style, maximumSignificantDigits: 3 }).format;
  const top = 1.08 * Math.max(baseline, forward ?? 0, ...errors) || 1;
  const levels = ticks(top, 5);
  const left = Math.max(30, ...levels.map((level) => pen.measure(show(level), LABEL))) + 14;
  const [right, ceiling, floor] = [pen.width - 16, 26, pen.height - 38];
  const x = (count) => left + ((right - left) * (count - 1)) / Math.max(1, lastTree - 1);
  const y = (error) => floor - ((floor - ceiling) * error) / top;

  for (const level of levels) {
    pen.box(left - 6, y(level), right - left + 12, 1, { fill: pen.line });
    pen.text(show(level), left - 11, y(level), { ...LABEL, align: "right" });
  }
  for (const count of new Set([1, ...ticks(lastTree, 10, 1).slice(1)])) {
    pen.text(grouped(count), x(count), floor + 12, { ...LABEL, align: "center" });
  }
  pen.text("Number of trees", (left + right) / 2, pen.height - 9, { align: "center" });

  let legend = 0;
  const ahead = forward === null ? [] : [[`${names.forward}: ${show(forward)}`, pen.ink, 3]];
  for (const [name, ...line] of [...ahead, [names.error, colours.error, 3], [names.baseline, colours.baseline, 2, [6, 4]]]) {
    stroke(pen, [[legend, 10], [legend + 24, 10]], ...line);
    legend += 46 + pen.text(name, legend + 30, 10, { room: pen.width - legend - 30 });
  }
  stroke(pen, [[left - 6, y(baseline)], [right + 6, y(baseline)]], colours.baseline, 2, [6, 4]);
  if (forward !== null) stroke(pen, [[left - 6, y(forward)], [right + 6, y(forward)]], pen.ink, 3);

  const points = errors.flatMap((error, i) => (error === null ? [] : [[x(i + 1), y(error)]]));
  stroke(pen, points, colours.error, 3);
  if (errors.length <= MARKED_TREES) points.forEach((at) => pen.mark("●", ...at, 4.5, colours.error));
  if (errors[tree] !== null) {
    pen.box(x(tree + 1) - 6, y(errors[tree]) - 6, 12, 12, { stroke: pen.ink, line: 1.5, radius: 6 });
  }
  if (!points.length) {
    pen.text("No row is out of bag", (left + right) / 2, (ceiling + floor) / 2, { align: "center" });
  }

  const describe = (i) =>
    `After tree ${i + 1}: ${errors[i] === null ? "no OOB error" : show(errors[i])}, ` +
    `${grouped(scored[i])} of ${grouped(nRows)} rows scored`;
  const end = x(errors.length) + 8;
  pen.region(left - 8, ceiling, end - left + 8, floor - ceiling, (at) => {
    const nearest = Math.round(((at - left) / (right - left)) * (lastTree - 1));
    const i = Math.min(Math.max(nearest, 0), errors.length - 1);
    return { tip: describe(i), choice: { tree: i } };
  });
  return `${ahead.map(([name]) => `${name}. `).join("")}${names.error}. ${describe(errors.length - 1)}. ${names.baseline}: ${show(baseline)}.`;
}

const { render, unmount } = canvasModule(paint);
export { render as default, unmount };
