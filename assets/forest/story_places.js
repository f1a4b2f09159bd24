// Where the rows of a story stand.

const BAR = 11; // the strip at the foot of a box, where the rows that reach it sit

/**
 * Places for `n` things in an area, as large as fit.
 * @param {Area} area
 * @param {number} n
 * @param {number} largest
 */
export function inGrid({ x, y, width, height }, n, largest = 17) {
  /** @param {number} columns */
  const pitchWith = (columns) => Math.min(width / columns, height / Math.ceil(n / columns), 2.5 * largest);
  const options = Array.from({ length: Math.max(n, 1) }, (_, i) => i + 1);
  const columns = options.reduce((best, next) => (pitchWith(next) >= pitchWith(best) ? next : best));
  const [pitch, across] = [pitchWith(columns), width / columns];
  /** @param {number} i */
  const at = (i) => ({ x: x + ((i % columns) + 0.5) * across, y: y + (Math.floor(i / columns) + 0.5) * pitch });
  return { at, radius: pitch * 0.42, pitch: across };
}

/**
 * A row for each draw. A sample is only a count for each row, so the order is just a shuffle.
 * @param {StoryRow[]} rows
 * @returns {StoryRow[]}
 */
export function inBag(rows) {
  const draws = rows.flatMap((row) => Array(row.draws).fill(row));
  /** @param {number} i */
  const shuffled = (i) => (i * 0.618034 + 0.3) % 1;
  return [...draws.keys()].sort((a, b) => shuffled(a) - shuffled(b)).map((i) => draws[i]);
}

/** The tree's boxes in an area, and the seats of the draws that roll down them. */
export class Rolling {
  /**
   * @param {Story} story
   * @param {Area} area
   * @param {StoryRow[]} draws
   */
  constructor({ boxes, size: [width, height] }, area, draws) {
    this.boxes = boxes;
    this.draws = draws;
    this.scale = Math.min(area.width / (width + 8), area.height / (height + 10), 1.7);
    this.origin = { x: area.x + (area.width - width * this.scale) / 2, y: area.y + 3 };
    this.depth = Math.max(...boxes.map((_, box) => this.depthOf(box)));
    this.radius = 5 * this.scale;
  }

  /**
   * @param {number} box
   * @returns {number}
   */
  depthOf(box) {
    const { parent } = this.boxes[box];
    return parent < 0 ? 0 : 1 + this.depthOf(parent);
  }

  /**
   * @param {number} box
   * @param {number} side
   */
  over(box, side = -1) {
    const { x, y, height } = this.boxes[box];
    return { x: this.origin.x + x * this.scale, y: this.origin.y + (y + (side * height) / 2) * this.scale };
  }

  /** @param {number} box */
  under(box) {
    return this.over(box, 1);
  }

  /**
   * Where draw `i` sits once it has come `level` questions down. Like sits beside like.
   * @param {number} i
   * @param {number} level
   */
  seat(i, level) {
    /** @param {StoryRow} row */
    const boxOf = ({ route }) => route[Math.min(level, route.length - 1)];
    const [row, box] = [this.draws[i], boxOf(this.draws[i])];
    const together = [...this.draws.entries()].filter(([, other]) => boxOf(other) === box);
    const before = together.filter(([j, { value }]) => value < row.value || (value === row.value && j < i));
    const pitch = Math.min(2.2 * this.radius, ((this.boxes[box].width - 8) * this.scale) / together.length);
    const { x, y } = this.under(box);
    return { x: x + (before.length - (together.length - 1) / 2) * pitch, y: y - (BAR * this.scale) / 1.5 };
  }
}
