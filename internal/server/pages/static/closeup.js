/** @import { Reading } from "./api.js" */
import { make } from "./dom.js";

const width = 800;
const height = 260;

/**
 * Draws a number large and upright, unless it is large in its picture already.
 * @param {HTMLImageElement} image
 * @param {Reading} number
 * @returns {HTMLCanvasElement | null}
 */
export function closeUp(image, { box }) {
  const [[x0, y0], [x1, y1], [x2, y2]] = box;
  const length = Math.hypot(x1 - x0, y1 - y0);
  const tallness = Math.hypot(x2 - x1, y2 - y1);
  if (tallness === 0 || tallness > 0.25 * image.naturalHeight) return null;
  const canvas = make("canvas", { width, height, className: "close-up", ariaHidden: "true" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  // The wide margin shows any digits that the box missed.
  const scale = Math.min(width / (length + 3 * tallness), height / (1.8 * tallness));
  pen.translate(width / 2, height / 2);
  pen.scale(scale, scale);
  pen.rotate(-Math.atan2(y1 - y0, x1 - x0));
  pen.drawImage(image, -(x0 + x2) / 2, -(y0 + y2) / 2);
  return canvas;
}
