// The pop-up that offers a change's other readings.
import { saying } from "./language.js";
import { byId, element, percent, phrase } from "./parts.js";
import { settings } from "./settings.js";

const GAP = 8; // pixels
const [dialog, other] = ["choices", "other"].map(byId);
let answer = () => {};

// Gives `{reading, always}`, or null if the pop-up is dismissed.
export function offer(mark, edit, typed, current) {
  const notes = new Map([[edit.replacement, edit.confidence], ...edit.alternatives].map(([text, share]) => [text, percent(share)]));
  if (edit.source === "user") notes.set(edit.replacement, phrase("source.user"));
  if (!notes.has(current)) notes.set(current, "");
  notes.delete(edit.original);
  notes.delete(typed);
  notes.set(typed, phrase("undo"));
  byId("options").replaceChildren(...[...notes].map(([text, note]) => option(text, note, text === current)));
  saying(byId("choices-title"), `kind.${edit.kind}`);
  other.value = "";
  offerDictionary(edit, typed, current);
  dialog.showModal();
  placeBeside(mark);
  dialog.querySelector('[aria-pressed="true"]').focus();
  return new Promise((resolve) => (answer = resolve));
}

function option(text, note, isChosen) {
  const properties = { type: "button", ariaPressed: String(isChosen), onclick: () => close({ reading: text }) };
  return element("button", properties, element("span", {}, text), element("small", {}, note));
}

// The dictionary is of words, not of numbers or punctuation, and adding diacritics only heeds "keep".
function offerDictionary(edit, typed, current) {
  byId("always").hidden = ["spoken", "tidy"].includes(edit.kind) || !/\p{L}/u.test(typed);
  const canRead = settings().route !== "restore_diacritics";
  const chosen = () => other.value.trim() || current;
  other.oninput = () => (byId("always-read").hidden = !canRead || [typed, ""].includes(chosen()));
  other.oninput();
  byId("always-read").onclick = () => close({ reading: chosen(), always: true });
  byId("always-keep").onclick = () => close({ reading: typed, always: true });
}

function placeBeside(mark) {
  const { left, top, bottom } = mark.getBoundingClientRect();
  const rightmost = document.documentElement.clientWidth - dialog.offsetWidth - GAP;
  const fitsBelow = bottom + dialog.offsetHeight + 2 * GAP < innerHeight;
  dialog.style.left = `${Math.max(GAP, Math.min(left, rightmost))}px`;
  dialog.style.top = `${fitsBelow ? bottom + GAP : Math.max(GAP, top - dialog.offsetHeight - GAP)}px`;
}

function close(choice) {
  dialog.close();
  answer(choice);
}

dialog.addEventListener("cancel", () => close(null));
dialog.addEventListener("click", ({ target }) => target === dialog && close(null));
byId("other-form").addEventListener("submit", (event) => {
  event.preventDefault();
  close({ reading: other.value.trim() });
});
dialog.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || event.isComposing) return;
  event.preventDefault();
  const stops = [...dialog.querySelectorAll("button, input")].filter((each) => each.offsetParent);
  stops[stops.indexOf(event.target) + step]?.focus();
});
