// Play tells the story of the first trees, and then speeds up. It moves the "Number of trees"
// slider as a hand would, so the page always matches the sidebar.
import { askOnce } from "../shell/direct.js";
import { hand } from "../shell/hand.js";
import { element } from "../shell/mount.js";
import { leaveFilledPanel } from "../shell/picture.js";
import { calm, Clock, PlayControls } from "./player.js";
import { PACES, Theatre } from "./theatre.js";
/** @import { Board } from "./board.js" */

const GESTURE = "play";
/** @param {number} n */
const waitBefore = (n) => Math.max(calm.matches ? 0.4 : 0.04, 1.1 * 0.86 ** n);

export class Playback {
  goal = 0;
  at = 0;
  /** @type {number | null} */
  newest = null; // the tree that Play added last, which the panels follow

  /**
   * @param {Board} board
   * @param {HTMLElement} place
   */
  constructor(board, place) {
    this.board = board;
    this.clock = new Clock();
    this.controls = new PlayControls(this.clock, () => this.toggle(), () => this.step());
    place.replaceChildren(...this.controls.nodes);
    this.stage = element("div", { class: "fx-stage", "data-panel": "story", hidden: "" });
    this.theatre = new Theatre(this.stage, this.clock);
    const skip = element("button", { type: "button", class: "fx-button fx-skip" }, "Skip");
    skip.onclick = () => this.start({ told: false });
    this.stage.append(skip);
    board.root.append(this.stage);
  }

  /**
   * @param {BoardData} data
   * @param {BoardData | undefined} before
   */
  update(data, before) {
    const undone = hand.ahead().trees === undefined && data.trees !== this.at;
    if (undone || data.forest !== before?.forest) this.stop();
    this.controls.step.disabled = data.trees >= data.mostTrees;
  }

  /** @param {string | undefined} gesture */
  moved(gesture) {
    if (gesture !== GESTURE) this.stop();
  }

  toggle() {
    if (this.clock.running) return this.pause();
    if (this.goal && !this.stage.hidden) return this.clock.resume();
    if (this.goal) return this.start({ told: false });
    const { trees, data } = this.board;
    this.goal = trees > 1 ? trees : data.usualTrees;
    this.moveTo(1);
    this.start({ told: true });
  }

  /** @param {{ told: boolean }} how */
  async start({ told }) {
    const going = this.clock.restart();
    for (let tree = 0; told && tree < Math.min(PACES.length, this.goal); tree++) {
      if (!(await this.tell(tree, going))) break;
    }
    if (going()) this.curtain();
    while (going() && this.at < this.goal) {
      await this.clock.spend(waitBefore(this.at));
      const stride = Math.ceil(this.at / (calm.matches ? 5 : 100));
      if (going()) this.moveTo(Math.min(this.goal, this.at + stride));
    }
    if (going()) this.stop({ showing: true });
  }

  /**
   * @param {number} tree
   * @param {() => boolean} going
   */
  async tell(tree, going) {
    const { root, data } = this.board;
    this.stage.hidden = false;
    root.dataset.story = tree ? "later" : "first";
    const story = await askOnce(data.story, { tree, room: this.theatre.room() }).catch(reportError);
    if (!story || !going()) return false;
    await this.theatre.perform(story, PACES[tree], () => {
      root.dataset.story = "later";
      this.moveTo(tree + 1);
    });
    return going();
  }

  curtain() {
    this.stage.hidden = true;
    leaveFilledPanel(this.stage);
    delete this.board.root.dataset.story;
  }

  pause() {
    this.clock.pause();
    this.report();
  }

  /** The other pages then show the newest tree too. */
  report() {
    this.board.send({ tree: this.newest, trees: this.at });
  }

  step() {
    const { goal, board } = this;
    const n = Math.min(board.trees + 1, board.data.mostTrees);
    this.stop();
    this.goal = n < goal ? goal : 0;
    this.moveTo(n);
    this.report();
  }

  /** @param {number} n */
  moveTo(n) {
    [this.at, this.newest] = [n, n - 1];
    hand.move("trees", n, GESTURE);
  }

  stop({ showing = false } = {}) {
    const followed = this.newest !== null;
    this.clock.stop();
    this.curtain();
    [this.goal, this.newest] = [0, null];
    if (showing && followed) this.board.ask();
  }

  close() {
    this.stop();
    this.theatre.close();
  }
}
