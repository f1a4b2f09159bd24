// Play's story by itself, for the lesson on bagging. A clicker cues one tree at a time.
import { element } from "../shell/mount.js";
import { Clock, PlayControls } from "./player.js";
import { PACES, Theatre } from "./theatre.js";

class Show {
  clock = new Clock();

  constructor(root) {
    const { nodes } = new PlayControls(this.clock, () => this.toggle());
    const stage = element("div", { class: "fx-lesson-stage" });
    root.append(element("div", { class: "fx-play" }, ...nodes), stage);
    this.theatre = new Theatre(stage, this.clock);
  }

  update({ stories, cued }) {
    if (!this.stories) this.theatre.show(stories[0], 0, 0);
    this.stories = stories;
    if (cued && cued !== this.cued) this.play([cued - 1]);
    this.cued = cued;
  }

  toggle() {
    if (!this.begun) this.play(this.stories.keys());
    else if (this.clock.running) this.clock.pause();
    else this.clock.resume();
  }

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

export default function render(root, data) {
  root.show ??= new Show(root);
  root.show.update(data);
}

export function unmount({ show }) {
  show?.clock.stop();
  show?.theatre.close();
}
