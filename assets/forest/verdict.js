// The Forest page's opening sentence and its Play buttons. board.js fills them in.
import { element, setText } from "../shell/mount.js";

const [sentence, detail] = [element("h1"), element("p")];
const words = element("div", { class: "fx-answer" }, sentence, detail);
export const controls = element("div", { class: "fx-play" });

/** @param {Verdict} frame */
export function say(frame) {
  setText(sentence, frame.sentence);
  setText(detail, frame.detail);
}

/**
 * While a hand moves, a shorter sentence must not make the panels jump.
 * @param {boolean} holding
 */
export function holdHeight(holding) {
  words.style.minHeight = holding ? `${words.offsetHeight}px` : "";
}
window.addEventListener("resize", () => holdHeight(false));

/** @param {HTMLElement} root */
export default function render(root) {
  root.classList.add("fx-verdict");
  if (words.parentNode !== root) root.append(words, controls);
}
