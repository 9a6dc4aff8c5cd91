import { make, pause } from "./dom.js";

/**
 * @typedef {object} Reading
 * @property {string} text
 * @property {number} confidence
 * @property {boolean} accepted
 * @property {string} [reason]
 * @property {[number, number][]} box
 */

const triesWhenBusy = 5;

/** @type {Promise<void> | null} One question serves all the calls that wait for it. */
let asking = null;

/**
 * Calls the server, asking for a token if it wants one and waiting while it is busy.
 * Any other failure is thrown with the server's own words.
 * @param {string} url
 * @param {RequestInit} request
 * @returns {Promise<Response>}
 */
export async function call(url, request = {}) {
  for (let tries = 1; ; tries++) {
    const token = sessionStorage.getItem("token");
    const headers = new Headers(token ? { Authorization: `Bearer ${token}` } : {});
    const response = await fetch(url, { ...request, headers }).catch(() => {
      throw new Error("the server does not answer; is numlens still running?");
    });
    if (response.ok) return response;
    if (response.status === 401) {
      await (asking ??= askForToken(token !== null).finally(() => (asking = null)));
    } else if (response.status === 503 && tries < triesWhenBusy) {
      await pause(Number(response.headers.get("Retry-After") ?? 1));
    } else {
      /** @type {{error?: string}} */
      const answer = await response.json().catch(() => ({}));
      throw new Error(answer.error ?? `the server answered ${response.status}`);
    }
  }
}

/**
 * @param {boolean} again
 * @returns {Promise<void>}
 */
function askForToken(again) {
  const field = make("input", { type: "password", required: true, pattern: "[ -~]+" });
  const question = make("label", {}, again ? "That token is wrong. Try again:" : "This server needs its token:", field);
  const submit = make("button", { className: "primary", value: "given" }, "Continue");
  const dialog = make("dialog", {}, make("form", { method: "dialog" }, question, submit));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve, reject) => {
    dialog.onclose = () => {
      dialog.remove();
      if (dialog.returnValue !== "given") return reject(new Error("this server needs its token"));
      sessionStorage.setItem("token", field.value.trim());
      resolve();
    };
  });
}
