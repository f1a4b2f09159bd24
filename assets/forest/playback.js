// Play tells the story of the first trees, and then speeds up. The "Number of trees" slider
// follows, so the page matches the sidebar, but the study keeps its own number: Play decides nothing.
import { askOnce } from "../shell/direct.js";
import { hand } from "../shell/hand.js";
import { element } from "../shell/mount.js";
import { leaveFilledPanel } from "../shell/picture.js";
import { calm, Clock, PlayControls } from "./player.js";
import { PACES, Theatre } from "./theatre.js";
/** @import { Board } from "./board.js" */

const PLAY = "play";
const STEP = "step"; // outside Play it does decide, and presses in a row are undone as one
/** @param {number} n */
const waitBefore = (n) => Math.max(calm.matches ? 0.4 : 0.04, 1.1 * 0.86 ** n);

export class Playback {
  goal = 0;
  at = 0;
  own = 0; // the study's number of trees while Play shows another, and otherwise 0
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
    const stepUndone = !this.own && hand.ahead().trees === undefined && data.trees !== this.at;
    const overtaken = this.own && data.trees !== before?.trees && data.trees !== this.own;
    if (stepUndone || overtaken || data.forest !== before?.forest) this.stop();
    this.controls.step.disabled = data.trees >= data.mostTrees;
  }

  /** @param {string | undefined} gesture */
  moved(gesture) {
    if (gesture !== PLAY && gesture !== STEP) this.stop();
  }

  toggle() {
    if (this.clock.running) return this.pause();
    if (this.goal && !this.stage.hidden) return this.clock.resume();
    if (this.at < this.goal) return this.start({ told: false });
    const { trees, data } = this.board;
    this.own ||= trees;
    this.goal = this.own === 1 && data.quick ? data.usualTrees : this.own;
    this.moveTo(1);
    this.board.send({ tree: 0 }); // the other pages follow the story's tree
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
    if (going()) this.hold();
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
    this.board.send({ tree: this.newest }); // the other pages then show that tree too
  }

  /** The user has picked a tree among those on show. */
  treeChosen() {
    this.newest = null;
    this.hold();
  }

  step() {
    const { board } = this;
    const n = Math.min(board.trees + 1, board.data.mostTrees);
    if (this.own) {
      this.moveTo(n);
      this.hold();
      board.send({ tree: n - 1 });
    } else {
      [this.at, this.newest] = [n, n - 1];
      hand.move("trees", n, STEP);
      board.send({ tree: n - 1, trees: n });
    }
  }

  /** @param {number} n */
  moveTo(n) {
    [this.at, this.newest] = [n, n - 1];
    hand.showTrees(n);
    this.board.moved(hand.ahead(), PLAY);
  }

  /** Stay at the trees on show. Play is over once it has reached the study's own number. */
  hold() {
    this.clock.stop();
    this.curtain();
    if (this.at !== this.own || this.at < this.goal) return;
    this.stop();
    this.board.ask();
  }

  stop() {
    this.clock.stop();
    this.curtain();
    if (this.own) hand.showTrees(null);
    [this.goal, this.own, this.newest] = [0, 0, null];
  }

  close() {
    this.stop();
    this.theatre.close();
  }
}
