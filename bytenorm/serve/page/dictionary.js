// The user's own words. Every change sends a "dictionary" event, so that results follow it.
import { saying } from "./language.js";
import { button, byId, element, phrase, tell, tellProblem } from "./parts.js";
import { ask } from "./service.js";

const MOST_SHOWN = 50;
const WORTH_FILTERING = 8;
const [form, spelling, standard, filter, status] = ["entry", "spelling", "standard", "filter", "entry-status"].map(byId);
let entries = [];
let changing = null; // the entry that is in the form

const folded = (text) => text.normalize("NFC").toLowerCase();
const isKept = (entry) => entry.spelling === entry.standard;

export async function loadEntries() {
  try {
    entries = await ask("dictionary");
    showEntries();
  } catch (problem) {
    tellProblem(status, problem, () => {
      tell(status);
      loadEntries();
    });
  }
}

async function change(options) {
  const entry = await ask("dictionary", options);
  await loadEntries();
  document.dispatchEvent(new Event("dictionary"));
  return entry;
}

export const add = ({ spelling, standard, note = "" }) => change({ json: { spelling, standard, note } });
export const remove = (spelling) => change({ method: "DELETE", query: { spelling } });
const savedPhrase = (entry) => phrase(isKept(entry) ? "savedKept" : "saved", entry);

// Save a reading that was met in a text, and give the phrase that says so. The capital of "Ko" is
// its sentence's, so it is not saved: an entry in lower case takes the case that is typed.
export async function remember(typed, reading) {
  const spelling = folded(typed);
  return savedPhrase(await add({ spelling, standard: typed === spelling ? reading : folded(reading) }));
}

function showEntries() {
  filter.hidden = entries.length <= WORTH_FILTERING;
  const wanted = filter.hidden ? "" : folded(filter.value.trim());
  const matching = entries.filter((entry) => folded(`${entry.spelling}\n${entry.standard}`).includes(wanted));
  const newest = matching.slice(-MOST_SHOWN).reverse();
  byId("entries").replaceChildren(...newest.map(entryRow));
  const counts = { shown: newest.length, count: entries.length };
  const note = byId("entries-note");
  note.hidden = entries.length > 0 && newest.length === entries.length;
  saying(note, entries.length ? "entriesShown" : "noEntries", counts);
}

function entryRow(entry) {
  const isSuggested = entry.status === "llm";
  const meaning = isKept(entry) ? element("small", {}, phrase("asTyped")) : `→ ${entry.standard}`;
  const badge = isSuggested && element("span", { className: "badge unsure" }, phrase("source.llm"));
  const words = element("span", { lang: "vi", title: entry.note }, element("strong", {}, entry.spelling), " ", meaning, " ", badge);
  const actions = isSuggested
    ? [button("accept", () => attempt(() => save(entry))), button("reject", () => attempt(() => discard(entry)))]
    : [button("change", () => startChanging(entry)), button("remove", () => attempt(() => discard(entry)))];
  return element("li", {}, words, element("span", { className: "actions" }, ...actions));
}

// Run an action, and show what it says of itself, or why it failed.
async function attempt(action) {
  try {
    tell(status, ...(await action()));
  } catch (problem) {
    tellProblem(status, problem);
  }
}

const undoButton = (old) => old.status !== "llm" && button("undoChange", () => attempt(() => save(old)), "link");

async function save(entry) {
  const old = entries.find((each) => folded(each.spelling) === folded(entry.spelling));
  const saved = await add(entry);
  return [savedPhrase(saved), old && old.standard !== saved.standard && undoButton(old)];
}

async function discard(entry) {
  await remove(entry.spelling);
  return [phrase("removed", entry), undoButton(entry)];
}

async function submit() {
  const [old, typed] = [changing, spelling.value.trim()];
  const said = await save({ spelling: typed, standard: standard.value.trim() || typed, note: old?.note });
  if (old && entries.some((each) => each.spelling === old.spelling) && old.spelling !== typed) await remove(old.spelling);
  form.reset();
  spelling.focus();
  return said;
}

function setChanging(entry) {
  changing = entry;
  saying(byId("save"), entry ? "save" : "add");
  byId("stop-changing").hidden = !entry;
}

function startChanging(entry) {
  setChanging(entry);
  spelling.value = entry.spelling;
  standard.value = isKept(entry) ? "" : entry.standard;
  standard.focus();
}

setChanging(null);
form.addEventListener("reset", () => setChanging(null));
form.addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(submit);
});
filter.addEventListener("input", showEntries);
