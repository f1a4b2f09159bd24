// Hands a diagram to the user as a file.
import { certain } from "../shell/mount.js";
import { download } from "../shell/picture.js";

const LONGEST_PNG_SIDE = 16000; // browsers refuse a larger canvas

/** @param {DiagramFile} file */
export async function save({ format, name, text }) {
  let file = new Blob([text], { type: format === "dot" ? "text/vnd.graphviz" : "image/svg+xml" });
  if (format === "png") file = await rasterise(file);
  download(file, `${name}.${format}`);
}

/** @param {Blob} svg */
async function rasterise(svg) {
  const image = new Image();
  image.src = URL.createObjectURL(svg);
  await image.decode();
  const scale = Math.min(2, LONGEST_PNG_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(image.width * scale, image.height * scale);
  certain(canvas.getContext("2d")).drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
