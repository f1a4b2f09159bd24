// Draws a plane: a map or a curve, and the points over it.
import { Pen, SHAPES } from "../shell/canvas.js";

const [FAINTEST, STRONGEST] = [12, 125]; // opacity of an even vote and of a unanimous one, of 255
const bytes = (packed) => Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
const channels = ({ colour }) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
const cells = document.createElement("canvas");

function drawMap({ context, width, height }, map, palette) {
  const looks = new Uint16Array(bytes(map.looks).buffer);
  const strength = map.strength && bytes(map.strength);
  const image = new ImageData(map.columns, map.rows);
  looks.forEach((look, i) => {
    const [colour, at] = [palette[look], 4 * i];
    image.data[at] = colour[0];
    image.data[at + 1] = colour[1];
    image.data[at + 2] = colour[2];
    image.data[at + 3] = strength ? FAINTEST + ((STRONGEST - FAINTEST) * strength[i]) / 255 : STRONGEST;
  });
  Object.assign(cells, { width: map.columns, height: map.rows });
  cells.getContext("2d").putImageData(image, 0, 0);
  context.imageSmoothingEnabled = false;
  context.drawImage(cells, 0, 0, width, height);
}

function drawCurve({ context, width, height }, { heights }, strokeStyle, lineWidth, globalAlpha = 1) {
  context.beginPath();
  heights.forEach((share, i) => {
    context.lineTo((i / heights.length) * width, (1 - share) * height);
    context.lineTo(((i + 1) / heights.length) * width, (1 - share) * height);
  });
  Object.assign(context, { strokeStyle, lineWidth, globalAlpha, lineJoin: "round" });
  context.stroke();
  context.globalAlpha = 1;
}

/** With `asSample`, a point's area is how often the tree drew it, and one it missed is hollow. */
function drawPoints(pen, { points, looks }, asSample) {
  const { context, width, height } = pen;
  const usual = Math.min(Math.max(Math.sqrt((width * height) / points.length) / 7.5, 2.2), 6.5);
  const scale = window.devicePixelRatio;
  context.save();
  for (const [x, y, look, draws] of points) {
    const { colour, mark } = looks[look];
    const hollow = asSample && !draws;
    const radius = usual * (asSample ? Math.sqrt(Math.min(draws, 4)) || 0.75 : 1);
    context.setTransform(radius * scale, 0, 0, radius * scale, x * width * scale, (1 - y) * height * scale);
    context.lineWidth = 0.9 / radius;
    context.globalAlpha = hollow ? 0.45 : 1;
    context.fillStyle = colour;
    context.strokeStyle = pen.ink;
    if (!hollow) context.fill(SHAPES.get(mark));
    context.stroke(SHAPES.get(mark));
  }
  context.restore();
}

function drawTicks(pen, { across, up }) {
  const write = (words, x, y, align, room) => {
    const width = Math.min(pen.measure(words, { size: 12 }), room) + 6;
    const left = align === "center" ? x - width / 2 : x - 3;
    pen.box(left, y - 8, width, 16, { fill: pen.paper, alpha: 0.75, radius: 3 });
    pen.text(words, x, y, { size: 12, align, room });
  };
  const spaced = (ticks, length, each) => ticks.filter((_, i) => i % Math.ceil((ticks.length * each) / length) === 0);
  const along = spaced(across.ticks, pen.width, 60);
  for (const [at, words] of along) write(words, at * pen.width, pen.height - 10, "center", pen.width / along.length - 8);
  for (const [at, words] of spaced(up.ticks, pen.height, 20)) write(words, 5, (1 - at) * pen.height, "left", 110);
  if (!along.length) return;
  write(`↑ ${up.name}`, 5, 10, "left", pen.width - 10);
  const name = `${across.name} →`;
  const room = Math.min(pen.measure(name, { size: 12 }), pen.width * 0.6);
  write(name, pen.width - room - 5, pen.height - 28, "left", room);
}

/** `which` is "tree", "forest" or a place in the gallery, which shows no points. */
export function drawPlane(canvas, scene, which, theme) {
  if (!canvas.clientWidth || !canvas.clientHeight) return;
  const pen = new Pen(canvas, canvas, window.devicePixelRatio, theme);
  const small = Number.isInteger(which);
  const map = small ? scene.gallery[which] : scene[which];
  if (map?.looks) drawMap(pen, map, (scene.palette ??= scene.looks.map(channels)));
  if (map?.heights && which === "forest") {
    for (const tree of scene.gallery) drawCurve(pen, tree, pen.ink, 1, 0.1);
  }
  if (!small) drawPoints(pen, scene, which === "tree");
  if (map?.heights) drawCurve(pen, map, pen.ink, small ? 1 : 2.5);
  if (small) return;
  if (scene.ringed) {
    const [x, y] = scene.points.at(-1);
    const ring = { stroke: pen.ink, radius: 15, line: 2.5 };
    pen.box(x * pen.width - 15, (1 - y) * pen.height - 15, 30, 30, ring);
  }
  drawTicks(pen, scene);
}
