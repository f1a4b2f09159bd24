// The button that saves a chart as a picture for a slide: dark on white, whatever the theme.
import { certain, element } from "./mount.js";

/** @typedef {{ title: string, image: HTMLCanvasElement | HTMLImageElement }} Picture */

export const SLIDE = { ink: "#1f2a24", paper: "#ffffff", line: "#e3e8e5", font: "Arial, sans-serif" };
export const SHARPNESS = 2.5;

/**
 * @param {Blob} file
 * @param {string} name
 */
export function download(file, name) {
  const link = element("a", { href: URL.createObjectURL(file), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/**
 * `draw()` gives the picture's `title`, and its `image`, drawn SHARPNESS times its size.
 * @param {() => Picture | Promise<Picture>} draw
 */
export function pictureButton(draw) {
  const button = element("button", { class: "fx-button fx-save-picture" }, "Save picture");
  button.onclick = async () => {
    const { title: words, image } = await draw();
    const [title] = words.split(/\.(?: |$)/);
    const [margin, heading] = [16 * SHARPNESS, 34 * SHARPNESS];
    const canvas = new OffscreenCanvas(image.width + 2 * margin, image.height + 2 * margin + heading);
    const context = certain(canvas.getContext("2d"));
    context.fillStyle = SLIDE.paper;
    context.fillRect(0, 0, canvas.width, canvas.height);
    const font = `bold ${17 * SHARPNESS}px ${SLIDE.font}`;
    Object.assign(context, { font, fillStyle: SLIDE.ink, textBaseline: "top" });
    let shown = title;
    while (context.measureText(shown).width > image.width) shown = `${shown.slice(0, -2)}…`;
    context.fillText(shown, margin, margin);
    context.drawImage(image, margin, margin + heading);
    const name = title.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
    download(await canvas.convertToBlob(), `${name || "chart"}.png`);
  };
  return button;
}

/**
 * Gives the screen back, if a panel in `within` fills it: see presenter.js.
 * @param {ParentNode} within
 */
export function leaveFilledPanel(within) {
  const button = within.querySelector("[data-filled] > .fx-fill");
  if (button instanceof HTMLElement) button.click();
}
