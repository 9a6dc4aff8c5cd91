import { Card, snapshot } from "./card.js";
import { make } from "./dom.js";
import { Frame } from "./frame.js";

const width = 720;
const height = 300;
const penWidth = 9;
const hint = "Write a number with a mouse, a pen or a finger.";

/**
 * Shows a pad to write on, and reads it each time that the pen is lifted.
 * @param {HTMLElement} place
 */
export function openPad(place) {
  const canvas = make("canvas", { width, height, role: "img", ariaLabel: "A pad to write a number on" });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const card = new Card("Your writing", new Frame(canvas, width, height));
  /** @type {[number, number][][]} */
  let strokes = [];

  const paint = () => {
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#171b21", lineWidth: penWidth, lineCap: "round", lineJoin: "round" });
    pen.fillRect(0, 0, width, height);
    for (const stroke of strokes) {
      pen.beginPath();
      for (const [x, y] of [stroke[0], ...stroke]) pen.lineTo(x, y);
      pen.stroke();
    }
  };
  const read = async () => {
    paint();
    if (strokes.length === 0) return card.clear(hint);
    const region = around(strokes.flat());
    await card.read(await snapshot(canvas, "image/png"), { line: "true", region });
  };
  /** @param {PointerEvent} event */
  const extend = (event) => {
    const scale = width / canvas.clientWidth;
    strokes.at(-1)?.push([clamp(scale * event.offsetX, width), clamp(scale * event.offsetY, height)]);
    paint();
  };

  canvas.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return;
    canvas.setPointerCapture(event.pointerId);
    card.clear("");
    strokes.push([]);
    extend(event);
  };
  canvas.onpointermove = (event) => event.isPrimary && canvas.hasPointerCapture(event.pointerId) && extend(event);
  canvas.onlostpointercapture = read;
  card.addButton("Undo", () => {
    strokes.pop();
    read();
  });
  card.addButton("Clear", () => {
    strokes = [];
    read();
  });
  read();
  place.replaceChildren(card.element);
}

/**
 * Returns the region, as X,Y,W,H, that holds the points and a margin.
 * @param {[number, number][]} points
 * @returns {string}
 */
function around(points) {
  const xs = points.map(([x]) => x);
  const ys = points.map(([, y]) => y);
  const margin = penWidth + 0.15 * (Math.max(...ys) - Math.min(...ys));
  const left = clamp(Math.min(...xs) - 2 * margin, width);
  const top = clamp(Math.min(...ys) - margin, height);
  const right = clamp(Math.max(...xs) + 2 * margin, width);
  const bottom = clamp(Math.max(...ys) + margin, height);
  return [left, top, right - left, bottom - top].map(Math.floor).join();
}

/**
 * @param {number} value
 * @param {number} most
 * @returns {number}
 */
function clamp(value, most) {
  return Math.min(Math.max(value, 0), most);
}
