import { openCamera } from "./camera.js";
import { Card } from "./card.js";
import { describe, find } from "./dom.js";
import { Frame } from "./frame.js";
import { openPad } from "./pad.js";

const choose = find("#choose", HTMLButtonElement);
const useCamera = find("#use-camera", HTMLButtonElement);
const usePad = find("#use-pad", HTMLButtonElement);
const showOptions = find("#show-options", HTMLButtonElement);
const options = find("#options", HTMLFormElement);
const files = find("#files", HTMLInputElement);
const photo = find("#photo", HTMLInputElement);
const notice = find("#notice", HTMLElement);
const live = find("#live", HTMLElement);
const pictures = find("#pictures", HTMLElement);

/**
 * Reads pictures one after another, and shows them in their order above the earlier ones.
 * @param {Iterable<File>} chosen
 */
async function add(chosen) {
  const batch = document.createElement("div");
  pictures.prepend(batch);
  for (const file of [...chosen]) {
    const card = new Card(file.name, await Frame.of(file, file.name).catch(() => null));
    card.clear("Reading…");
    card.addButton("Remove", () => {
      card.element.remove();
      choose.focus({ preventScroll: true });
    });
    batch.append(card.element);
    await card.read(file);
  }
}

/**
 * Opens the camera or the pad in place of the other, or closes it if it is open.
 * @param {HTMLButtonElement} button
 * @param {() => unknown} open
 */
async function toggle(button, open) {
  const wasOpen = button.ariaPressed === "true";
  useCamera.ariaPressed = usePad.ariaPressed = "false";
  notice.textContent = "";
  live.replaceChildren();
  if (wasOpen) return;
  try {
    await open();
    useCamera.ariaPressed = usePad.ariaPressed = "false";
    button.ariaPressed = "true";
  } catch (error) {
    notice.textContent = `The camera did not start: ${describe(error)}`;
  }
}

choose.onclick = () => files.click();
for (const input of [files, photo]) {
  input.onchange = () => {
    add(input.files ?? []);
    input.value = ""; // so that the same file can be chosen again
  };
}

// Browsers keep the live camera from a page served over plain HTTP, but a phone can still take a photo for it.
useCamera.onclick = () => (isSecureContext ? toggle(useCamera, () => openCamera(live, (frame) => add([frame]))) : photo.click());
usePad.onclick = () => toggle(usePad, () => openPad(live));

showOptions.onclick = () => {
  options.hidden = !options.hidden;
  showOptions.ariaExpanded = String(!options.hidden);
};
options.onchange = Card.rereadAll;
options.addEventListener("submit", (event) => event.preventDefault());

document.onpaste = (event) => add(event.clipboardData?.files ?? []);
document.ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  event.preventDefault();
  document.body.classList.remove("dragging");
  add(event.dataTransfer?.files ?? []);
};
