// Results as you type, with each change open to another reading.
import { offer } from "./choices.js";
import { remember } from "./dictionary.js";
import { SURE, byId, element, percent, phrase, tell, tellProblem } from "./parts.js";
import { ask, newestOnly } from "./service.js";
import { settings } from "./settings.js";
import { difference, follow, inUnits, isSamePlace, neighbours, overlap, withPicks } from "./spans.js";
import { readStored, store } from "./storage.js";

// Pauses, in milliseconds. An input method builds "được" out of "dduowcj", and half a word is not
// worth showing. But phone keyboards compose until the next space, so a long pause ends a word too.
const AFTER_TYPING = 120;
const WHILE_COMPOSING = 1200;
const BEFORE_SAYING_BUSY = 300;

const [input, output, status] = ["input", "output", "status"].map(byId);
const newRequest = newestOnly();

let text = "";
let edits = []; // the last answer's, moved along with the text
let picks = []; // edits that have the `reading` that the user chose, and the `mode` it was chosen in
let marks = new Map(); // from each highlighted element to its edit or pick
let latest = null; // the request for the text and settings as they are now, once it is made
let selectionStart = Infinity;
let timer;
let isPressed = false;
let isRenderDue = false;

const typed = (span) => span.original.normalize("NFC");
const reading = (span) => span.reading ?? span.replacement;
// Joining a letter to its marks changes nothing that a reader sees.
const isVisible = (span) => typed(span) !== span.replacement;

export function startEditor() {
  const saved = JSON.parse(readStored("sessionStorage", "editor"));
  if (saved && !input.value) [input.value, picks] = [saved.text, saved.picks];
  text = input.value;
  refresh();
}

export function replaceRange(start, end, replacement) {
  selectionStart = start;
  input.setRangeText(replacement, start, end, "end");
  input.dispatchEvent(new Event("input"));
}

// Ask now, unless that is done. The promise says how the request ended.
function refresh() {
  clearTimeout(timer);
  latest ??= request();
  return latest;
}

function refreshAfter(pause) {
  if (status.querySelector('[data-say="copied"]')) tell(status); // it is no longer the result
  newRequest();
  latest = null;
  clearTimeout(timer);
  timer = setTimeout(refresh, pause);
}

async function request() {
  const { route, options } = settings();
  const signal = newRequest();
  const slow = setTimeout(() => signal.aborted || showBusy(), BEFORE_SAYING_BUSY);
  try {
    const answer = text ? await ask(route, { json: { text, ...options }, signal }) : { edits: [] };
    edits = inUnits(text, answer.edits);
    render();
    return "answered";
  } catch (problem) {
    if (signal.aborted) return "superseded";
    latest = null;
    output.ariaBusy = "false";
    output.replaceChildren();
    tellProblem(status, problem, refresh);
    return "failed";
  } finally {
    clearTimeout(slow);
  }
}

function showBusy() {
  output.ariaBusy = "true";
  tell(status, phrase("working"));
}

// The result, as stretches of plain text and the spans between them.
function pieces() {
  const { mode } = settings();
  const made = [];
  let at = 0;
  for (const span of withPicks(text, edits, picks.filter((pick) => pick.mode === mode))) {
    made.push(text.slice(at, span.start));
    made.push(isVisible(span) ? span : span.replacement);
    at = span.end;
  }
  return [...made, text.slice(at)];
}

function look(span) {
  if (reading(span) === typed(span)) return "undone";
  return span.reading === undefined && span.confidence < SURE ? "unsure" : "";
}

function render(focused = marks.get(document.activeElement)) {
  isRenderDue = isPressed; // a mark that is replaced under the pointer gets no click
  if (isPressed) return;
  const fragment = document.createDocumentFragment();
  marks = new Map();
  for (const piece of pieces()) fragment.append(typeof piece === "string" ? piece : newMark(piece));
  output.replaceChildren(fragment);
  output.ariaBusy = "false";
  if (focused) markAt(focused)?.focus();
  const count = [...marks.values()].filter((span) => reading(span) !== typed(span)).length;
  tell(status, text && (marks.size ? phrase("changes", { count }) : phrase("unchanged")));
}

function newMark(span) {
  const title = `${typed(span)} → ${span.replacement} (${percent(span.confidence)})`;
  const properties = { className: `change ${look(span)}`, tabIndex: 0, role: "button", ariaHasPopup: "dialog", title };
  const mark = element("span", properties, reading(span));
  marks.set(mark, span);
  return mark;
}

function markAt(place) {
  return [...marks].find(([, span]) => isSamePlace(span, place))?.[0];
}

function dropPicksAt(span) {
  const { mode } = settings();
  picks = picks.filter((pick) => pick.mode !== mode || !overlap(pick, span));
}

async function choose(mark) {
  const span = marks.get(mark);
  if (text.slice(span.start, span.end) !== span.original) return; // it has just been typed over
  const choice = await offer(mark, span, typed(span), reading(span));
  if (!choice) return markAt(span)?.focus();
  dropPicksAt(span);
  const pick = { ...span, reading: choice.reading, mode: settings().mode, neighbours: neighbours(text, span) };
  picks.push(pick);
  render(pick);
  if (choice.always) saveForGood(pick);
}

async function saveForGood(pick) {
  try {
    const saved = await remember(typed(pick), pick.reading);
    if (!(await settled())) return;
    // Where the entry now gives the same reading, the pick would only outlive the entry.
    const given = edits.find((edit) => isSamePlace(edit, pick))?.replacement ?? typed(pick);
    if (given === pick.reading) dropPicksAt(pick);
    render();
    tell(status, saved);
  } catch (problem) {
    tellProblem(status, problem);
  }
}

// Wait for the result of the text as it is now, even if that changes meanwhile. False if it fails.
async function settled() {
  let outcome;
  do outcome = await refresh();
  while (outcome === "superseded");
  return outcome === "answered";
}

async function copy() {
  if (!(await settled())) return;
  if (!text) return tell(status, phrase("nothingToCopy"));
  const result = pieces().map((piece) => (typeof piece === "string" ? piece : reading(piece))).join("");
  try {
    await navigator.clipboard.writeText(result);
    tell(status, phrase("copied"));
  } catch {
    getSelection().selectAllChildren(output); // plain HTTP from another machine has no clipboard
    tell(status, phrase(document.execCommand("copy") ? "copied" : "selected"));
  }
}

input.addEventListener("beforeinput", ({ inputType }) => {
  const isAtSelection = !inputType.startsWith("history") && inputType !== "insertFromDrop";
  selectionStart = isAtSelection ? input.selectionStart : Infinity;
});
input.addEventListener("input", ({ isComposing }) => {
  if (input.value !== text) {
    const change = difference(text, input.value, selectionStart, input.selectionEnd);
    [edits, picks] = [follow(edits, change), follow(picks, change)];
  }
  text = input.value;
  selectionStart = Infinity;
  refreshAfter(isComposing ? WHILE_COMPOSING : AFTER_TYPING);
});
input.addEventListener("compositionend", () => refreshAfter(AFTER_TYPING));
byId("mode").addEventListener("change", () => ([edits, marks] = [[], new Map()]));
document.addEventListener("settings", () => refreshAfter(AFTER_TYPING));
document.addEventListener("dictionary", () => refreshAfter(0));
for (const kind of ["pagehide", "visibilitychange"]) {
  addEventListener(kind, () => store("sessionStorage", "editor", JSON.stringify({ text, picks })));
}

byId("copy").addEventListener("click", copy);
output.addEventListener("click", ({ target }) => marks.has(target) && choose(target));
output.addEventListener("keydown", (event) => {
  if (!marks.has(event.target) || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  choose(event.target);
});
output.addEventListener("pointerdown", ({ target, button }) => (isPressed = marks.has(target) && button === 0));
for (const kind of ["click", "pointercancel", "keydown"]) {
  addEventListener(kind, () => {
    isPressed = false;
    if (isRenderDue) render();
  });
}
