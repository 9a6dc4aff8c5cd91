import { Card, snapshot } from "./card.js";
import { make, pause } from "./dom.js";
import { Frame } from "./frame.js";

const secondsBetweenFrames = 0.2;

/**
 * Shows the camera and reads it continually, for as long as its card is on the page.
 * @param {HTMLElement} place
 * @param {(picture: File) => void} keep takes a frame that the user wants to keep
 * @returns {Promise<void>}
 */
export async function openCamera(place, keep) {
  const stream = await navigator.mediaDevices.getUserMedia({ video: { facingMode: "environment", width: { ideal: 1280 } } });
  const stop = () => stream.getTracks().forEach((track) => track.stop());
  const video = make("video", { srcObject: stream, muted: true, playsInline: true, ariaLabel: "The camera's view" });
  await video.play().catch((error) => {
    stop();
    throw error;
  });
  const frame = new Frame(video, video.videoWidth, video.videoHeight);
  video.onresize = () => frame.resize(video.videoWidth, video.videoHeight); // a phone was turned
  const card = new Card("Camera", frame);
  card.clear("Looking…");
  card.addButton("Keep this frame", async () => keep(new File([await grab(video)], `Camera at ${new Date().toLocaleTimeString()}`)));
  place.replaceChildren(card.element);
  watch(card, video).finally(stop);
}

/**
 * @param {Card} card
 * @param {HTMLVideoElement} video
 */
async function watch(card, video) {
  while (card.element.isConnected) {
    const failed = !document.hidden && !(await card.read(await grab(video)));
    await pause(failed ? 2 : secondsBetweenFrames);
  }
}

/**
 * @param {HTMLVideoElement} video
 * @returns {Promise<Blob>}
 */
function grab(video) {
  const canvas = make("canvas", { width: video.videoWidth, height: video.videoHeight });
  canvas.getContext("2d")?.drawImage(video, 0, 0);
  return snapshot(canvas, "image/jpeg");
}
