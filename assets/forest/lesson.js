// Play's story by itself, for a lesson. The Python side is widgets/story.py.
import { element } from "../shell/mount.js";
import { Clock, PlayControls } from "./player.js";
import { PACES, Theatre } from "./theatre.js";

class Show {
  constructor(root) {
    this.clock = new Clock();
    const stage = element("div", { class: "fx-lesson-stage" });
    root.append(element("div", { class: "fx-play" }, ...new PlayControls(this.clock, () => this.toggle()).nodes), stage);
    this.theatre = new Theatre(stage, this.clock);
  }

  update({ stories, playing }) {
    const cued = playing && this.stories && !this.told;
    if (!this.stories) this.theatre.show(stories[0], 0, 0);
    [this.stories, this.told] = [stories, playing];
    if (cued && !this.begun) this.toggle();
  }

  async toggle() {
    if (this.begun) return this.clock.running ? this.clock.pause() : this.clock.resume();
    const going = this.clock.restart();
    this.begun = true;
    for (const [tree, story] of this.stories.entries()) {
      if (going()) await this.theatre.perform(story, PACES[tree]);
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
  show.clock.stop();
  show.theatre.close();
}
