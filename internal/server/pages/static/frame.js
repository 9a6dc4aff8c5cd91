/** @import { Reading } from "./api.js" */
import { make } from "./dom.js";

const svg = "http://www.w3.org/2000/svg";
const greatestZoom = 5;

/**
 * Rounds down, so that nothing doubtful shows as 100%.
 * @param {number} confidence
 * @returns {string}
 */
export function percent(confidence) {
  return `${(Math.floor(1000 * confidence) / 10).toFixed(1)}%`;
}

/** A picture, video or canvas with boxes and readings drawn over it. */
export class Frame {
  #boxes = document.createElementNS(svg, "svg");
  #tags = make("div", { className: "tags", ariaHidden: "true" });
  #width = 1;
  #height = 1;

  /**
   * @param {HTMLElement} media
   * @param {number} width
   * @param {number} height
   */
  constructor(media, width, height) {
    this.element = make("div", { className: "frame" }, media, this.#boxes, this.#tags);
    this.resize(width, height);
  }

  /**
   * @param {number} width in the pixels that boxes are given in
   * @param {number} height
   */
  resize(width, height) {
    this.#width = width;
    this.#height = height;
    this.#boxes.setAttribute("viewBox", `0 0 ${width} ${height}`);
    this.element.style.setProperty("--ratio", String(width / height));
    this.element.style.setProperty("--widest", `${greatestZoom * width}px`);
  }

  /**
   * Frames a picture file. It fails for a format that browsers cannot show.
   * @param {Blob} file
   * @param {string} name
   * @returns {Promise<Frame>}
   */
  static async of(file, name) {
    const image = make("img", { src: URL.createObjectURL(file), alt: name });
    await image.decode().finally(() => URL.revokeObjectURL(image.src));
    return new Frame(image, image.naturalWidth, image.naturalHeight);
  }

  /** @param {Reading[]} numbers to draw the boxes of */
  outline(numbers) {
    this.#boxes.replaceChildren(...numbers.map(polygonOf));
  }

  /** @param {Reading[]} numbers to draw with their boxes, texts and verdicts */
  draw(numbers) {
    this.outline(numbers);
    this.#tags.replaceChildren(...numbers.map((number) => this.#tag(number)));
  }

  /**
   * @param {Reading} number
   * @returns {HTMLElement}
   */
  #tag(number) {
    const note = `${percent(number.confidence)} ${number.reason ?? ""}`; // short, or tags would hide each other
    const tag = make("span", { className: "tag" }, `${number.text} `, make("small", {}, note));
    tag.classList.toggle("refused", !number.accepted);
    const xs = number.box.map(([x]) => (100 * x) / this.#width);
    const top = Math.max(0, Math.min(...number.box.map(([, y]) => (100 * y) / this.#height)));
    const left = Math.max(0, Math.min(...xs));
    tag.style.bottom = `${100 - top}%`;
    // A tag grows towards the middle, so that it stays in view.
    if (left < 50) tag.style.left = `${left}%`;
    else tag.style.right = `${Math.max(0, 100 - Math.max(...xs))}%`;
    return tag;
  }
}

/**
 * @param {Reading} number
 * @returns {SVGElement}
 */
function polygonOf(number) {
  const polygon = document.createElementNS(svg, "polygon");
  polygon.setAttribute("points", number.box.join(" "));
  polygon.classList.toggle("refused", !number.accepted);
  return polygon;
}
