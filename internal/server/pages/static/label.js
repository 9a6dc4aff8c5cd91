/** @import { Reading } from "./api.js" */
import { call } from "./api.js";
import { closeUp } from "./closeup.js";
import { describe, find, make } from "./dom.js";
import { Frame, percent } from "./frame.js";

/**
 * @typedef {object} Question
 * @property {string} id
 * @property {string} file
 * @property {Reading[]} readings the likeliest first
 * @property {string} [answer] what is on disk
 */

const form = find("#question", HTMLFormElement);
const stage = find("#stage", HTMLElement);
const field = find("#text", HTMLInputElement);
const state = find("#state", HTMLElement);
const back = find("#back", HTMLButtonElement);
const other = find("#other", HTMLButtonElement);
const end = find("#end", HTMLElement);
const endBack = find("#end-back", HTMLButtonElement);
const again = find("#again", HTMLButtonElement);
const notice = find("#notice", HTMLElement);

/** @type {Question[]} */
let questions = [];
let labelledBefore = 0;
let position = 0;
let choice = 0;
let busy = false;
/** @type {Frame | null} */
let frame = null;
/** @type {{question: Question, frame: Promise<Frame | null>} | null} The next picture, fetched early. */
let ahead = null;

/**
 * Runs one step at a time, so that no key can answer for a picture that is not yet in view.
 * @param {() => Promise<void>} step
 */
async function act(step) {
  if (busy) return;
  busy = field.readOnly = true;
  notice.textContent = "";
  await step().catch((error) => (notice.textContent = describe(error)));
  busy = field.readOnly = false;
}

/**
 * @param {Question} question
 * @returns {Promise<Frame | null>}
 */
function load(question) {
  return call(`v1/pictures/${question.id}`)
    .then((response) => response.blob())
    .then((picture) => Frame.of(picture, question.file))
    .catch(() => null);
}

/** @param {number} wanted the place of the picture to show; past the last is the closing page */
async function show(wanted) {
  const question = questions.at(wanted);
  if (question) frame = (ahead?.question === question && (await ahead.frame)) || (await load(question));
  position = wanted;
  form.hidden = !question;
  end.hidden = Boolean(question);
  const left = questions.filter(({ answer }) => answer === undefined).length;
  showProgress(left);
  if (!question) return showEnd(left);

  stage.replaceChildren(frame?.element ?? make("p", { className: "error" }, "The picture could not be loaded."));
  find("#file", HTMLElement).textContent = question.file;
  back.disabled = position === 0;
  other.hidden = question.readings.length < 2;
  offer(0);
  if (question.answer !== undefined) fill(question.answer, "your answer");
  const next = questions.at(position + 1);
  ahead = next ? { question: next, frame: load(next) } : null;
}

/** @param {number} left */
function showProgress(left) {
  const total = labelledBefore + questions.length;
  find("#count", HTMLElement).textContent = `${total - left} of ${total} labelled`;
  Object.assign(find("#progress", HTMLProgressElement), { max: total, value: total - left });
}

/** @param {number} left */
function showEnd(left) {
  find("#outcome", HTMLElement).textContent = left === 0 ? "Every picture is labelled" : `Done, but for ${left} that you skipped`;
  again.hidden = left === 0;
  endBack.hidden = questions.length === 0;
  if (left > 0) again.focus();
}

/** @param {number} wanted which of the picture's readings to fill in */
function offer(wanted) {
  const { readings } = questions[position];
  choice = (wanted + readings.length) % readings.length || 0;
  const reading = readings.at(choice);
  frame?.outline(reading ? [reading] : []);
  stage.querySelector(".close-up")?.remove();
  const image = stage.querySelector("img");
  const enlarged = image && reading && closeUp(image, reading);
  if (enlarged) stage.append(enlarged);
  const which = readings.length > 1 ? `${choice + 1} of ${readings.length}, ` : "";
  fill(reading?.text ?? "", reading ? `${which}${percent(reading.confidence)} sure` : "nothing was read");
}

/**
 * Selects the text too, so that typing replaces it.
 * @param {string} text
 * @param {string} note
 */
function fill(text, note) {
  state.textContent = note;
  field.value = text;
  field.focus();
  field.select();
}

async function save() {
  const question = questions[position];
  if (!frame) throw new Error("Not saved, as you have not seen the picture. Skip it, or reload the page.");
  const response = await call(`v1/pictures/${question.id}/label`, { method: "PUT", body: field.value }).catch((error) => {
    throw new Error(`Not saved: ${describe(error)}`);
  });
  question.answer = await response.json();
  find("#saved", HTMLElement).textContent = `Saved ${question.file}: ${question.answer || "no number"}`;
  await show(position + 1);
}

/**
 * Puts the pictures without an answer last, and goes to the first of them.
 * @returns {Promise<void>}
 */
function resume() {
  const answered = questions.filter(({ answer }) => answer !== undefined);
  questions = [...answered, ...questions.filter(({ answer }) => answer === undefined)];
  return show(answered.length);
}

const goBack = () => position > 0 && act(() => show(position - 1));
const skip = () => position < questions.length && act(() => show(position + 1));
/** @param {number} step */
const turn = (step) => !busy && !form.hidden && !other.hidden && offer(choice + step);

form.addEventListener("submit", (event) => {
  event.preventDefault();
  act(save);
});
back.onclick = endBack.onclick = goBack;
find("#skip", HTMLButtonElement).onclick = skip;
other.onclick = () => turn(1);
again.onclick = () => act(resume);

document.onkeydown = (event) => {
  if (document.querySelector("dialog")) return;
  // Holding Enter down must not confirm pictures unseen.
  if (event.key === "Enter" && event.repeat) return event.preventDefault();
  if (event.key === "Enter" && event.shiftKey) goBack();
  else if (event.key === "Escape") skip();
  else if (event.key === "ArrowDown") turn(1);
  else if (event.key === "ArrowUp") turn(-1);
  else return;
  event.preventDefault();
};

act(async () => {
  /** @type {{file: string, labelled: number, questions: Question[]}} */
  const session = await (await call("v1/pictures")).json();
  ({ questions, labelled: labelledBefore } = session);
  find("#labels-file", HTMLElement).textContent = session.file;
  await resume();
});
