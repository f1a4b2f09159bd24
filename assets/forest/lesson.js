// Play's story by itself, for the lesson on bagging. A clicker cues one tree at a time.
import { element } from "../shell/mount.js";
import { Clock, PlayControls } from "./player.js";
import { PACES, Theatre } from "./theatre.js";

class Show {
  clock = new Clock();
  /** @type {Story[]} */
  stories = [];
  cued = 0;

  /** @param {HTMLElement} root */
  constructor(root) {
    const { nodes } = new PlayControls(this.clock, () => this.toggle());
    const stage = element("div", { class: "fx-lesson-stage" });
    root.append(element("div", { class: "fx-play" }, ...nodes), stage);
    this.theatre = new Theatre(stage, this.clock);
  }

  /** @param {Sent["forest/lesson.js"]} data */
  update({ stories, cued }) {
    if (!this.stories.length) this.theatre.show(stories[0], 0, 0);
    this.stories = stories;
    if (cued && cued !== this.cued) this.play([cued - 1]);
    this.cued = cued;
  }

  toggle() {
    if (!this.begun) this.play(this.stories.keys());
    else if (this.clock.running) this.clock.pause();
    else this.clock.resume();
  }

  /** @param {Iterable<number>} trees */
  async play(trees) {
    const going = this.clock.restart();
    this.begun = true;
    for (const tree of trees) {
      await this.theatre.perform(this.stories[tree], PACES[tree]);
      if (!going()) return;
    }
    this.begun = false;
    this.clock.stop();
  }
}

/**
 * @param {Root<{ show: Show }>} root
 * @param {Sent["forest/lesson.js"]} data
 */
export default function render(root, data) {
  root.show ??= new Show(root);
  root.show.update(data);
}

/** @param {Root<{ show: Show }>} root */
export function unmount({ show }) {
  show?.clock.stop();
  show?.theatre.close();
}
