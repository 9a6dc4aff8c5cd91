/** @import { Reading } from "./api.js" */
/** @import { Frame } from "./frame.js" */
import { call } from "./api.js";
import { describe, find, make, pause } from "./dom.js";
import { percent } from "./frame.js";

/**
 * @typedef {object} Result
 * @property {Reading[]} numbers
 * @property {number} [page]
 * @property {string} [bin]
 * @property {string} [error]
 */

/** @type {Record<string, string>} */
const reasons = { pattern: "not the pattern", check: "wrong check digit" };

const options = find("#options", HTMLFormElement);

/** A picture beside what was read in it. */
export class Card {
  element = find(".card", HTMLElement, document.importNode(find("#card", HTMLTemplateElement).content, true));
  #list = find(".numbers", HTMLElement, this.element);
  #summary = find(".summary", HTMLElement, this.element);
  #copy = this.addButton("Copy", () => this.#copyText());
  #frame;
  #text = "";
  /** @type {{picture: Blob, fixed: Record<string, string>} | null} */
  #latest = null;

  /**
   * @param {string} title
   * @param {Frame | null} frame null if the browser cannot show the picture
   */
  constructor(title, frame) {
    this.#frame = frame;
    find("h2", HTMLElement, this.element).append(title);
    find(".stage", HTMLElement, this.element).append(frame?.element ?? make("p", { className: "quiet" }, "This browser cannot show the file."));
    this.element.addEventListener("reread", () => this.#latest && this.read(this.#latest.picture, this.#latest.fixed));
  }

  /** Reads every picture on the page again, as when the options have changed. */
  static rereadAll() {
    for (const element of document.querySelectorAll(".card")) element.dispatchEvent(new Event("reread"));
  }

  /**
   * @param {string} name
   * @param {() => unknown} onclick
   * @returns {HTMLButtonElement}
   */
  addButton(name, onclick) {
    return find(".buttons", HTMLElement, this.element).appendChild(make("button", { type: "button", onclick }, name));
  }

  /**
   * Reads a picture with the page's options and shows the answer, unless a later one was asked for meanwhile.
   * @param {Blob} picture
   * @param {Record<string, string>} fixed options that override the page's
   * @returns {Promise<boolean>} whether the server read it
   */
  async read(picture, fixed = {}) {
    const asked = (this.#latest = { picture, fixed });
    const query = new URLSearchParams(fixed);
    for (const [name, value] of new FormData(options)) {
      if (value && !query.has(name)) query.set(name, String(value));
    }
    /** @type {Result[]} */
    const pages = await call(`v1/read?${query}`, { method: "POST", body: picture })
      .then((response) => response.text())
      .then((lines) => lines.trim().split("\n").map((line) => JSON.parse(line)))
      .catch((error) => [{ numbers: [], error: describe(error) }]);
    if (asked === this.#latest) this.#show(pages, summarise(pages));
    return !pages.some((page) => page.error);
  }

  /** @param {string} message what to say in place of an answer */
  clear(message) {
    this.#latest = null;
    this.#show([], message);
  }

  /**
   * @param {Result[]} pages
   * @param {string} summary
   */
  #show(pages, summary) {
    const numbers = pages.flatMap((page) => page.numbers);
    this.#frame?.draw(pages[0]?.numbers ?? []);
    this.#list.replaceChildren(...numbers.map(listItem));
    this.#summary.textContent = summary;
    this.#summary.classList.toggle("error", pages.some((page) => page.error));
    this.#text = numbers.filter((number) => number.accepted).map((number) => number.text).join("\n");
    this.#copy.disabled = this.#text === "";
  }

  async #copyText() {
    const copied = await copy(this.#text);
    this.#copy.textContent = copied ? "Copied" : "Not allowed";
    await pause(1.5);
    this.#copy.textContent = "Copy";
  }
}

/**
 * @param {Reading} number
 * @returns {HTMLElement}
 */
function listItem({ text, confidence, accepted, reason = "" }) {
  const verdict = percent(confidence) + (accepted ? "" : `, refused: ${reasons[reason] ?? reason}`);
  return make("li", { className: accepted ? "" : "refused" }, make("b", {}, text), make("span", {}, verdict));
}

/**
 * @param {Result[]} pages
 * @returns {string}
 */
function summarise(pages) {
  const failure = pages.find((page) => page.error)?.error;
  if (failure) return `Not read: ${failure}`;
  const notes = pages.flatMap((page) => (page.bin ? [`Bin: ${page.bin}.`] : []));
  if (pages.every((page) => page.numbers.length === 0)) notes.unshift("No number found.");
  if (pages.length > 1) notes.unshift(`${pages.length} pages.`);
  return notes.join(" ");
}

/**
 * @param {string} text
 * @returns {Promise<boolean>}
 */
async function copy(text) {
  if (isSecureContext) return navigator.clipboard.writeText(text).then(() => true, () => false);
  // A page served over plain HTTP to another machine has only the older way.
  document.addEventListener("copy", (event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  }, { once: true });
  return document.execCommand("copy");
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {string} type
 * @returns {Promise<Blob>}
 */
export function snapshot(canvas, type) {
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("there is no picture yet"))), type, 0.92);
  });
}
