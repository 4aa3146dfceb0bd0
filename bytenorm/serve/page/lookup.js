// Look a word up.
import { add, loadEntries, remove } from "./dictionary.js";
import { canSay } from "./language.js";
import { button, byId, element, percent, phrase, tell, tellError, tellProblem } from "./parts.js";
import { ask, newestOnly } from "./service.js";

const [place, status] = ["meanings", "lookup-status"].map(byId);
const newRequest = newestOnly();
let shownWord = null;

const badge = (look, key, values) => element("span", { className: `badge ${look}` }, phrase(key, values));

function fieldBadge(field) {
  if (!field) return null;
  return canSay(`field.${field}`) ? badge("plain", `field.${field}`) : element("span", { className: "badge plain" }, field);
}

function card(title, badges, { definition, gloss, example }, spellings, actions) {
  const explanation = [definition, gloss].filter(Boolean).join(" · ");
  return element(
    "div",
    { className: "meaning" },
    element("div", { className: "heading" }, element("strong", {}, title), ...badges),
    explanation && element("p", {}, explanation),
    example && element("p", { lang: "vi", className: "example" }, `“${example}”`),
    spellings.length && element("small", {}, phrase("spelt", { spellings: spellings.join(", ") })),
    actions,
  );
}

function meaningCard(word, meaning) {
  const { standard, source, share, field } = meaning;
  const look = ["guess", "llm"].includes(source) ? "unsure" : "";
  const badges = [source !== "inventory" && badge(look, `source.${source}`, { share: percent(share) }), fieldBadge(field)];
  if (standard === word) return card(phrase("asTyped"), badges, meaning, [], source === "llm" && verdicts(word, standard));
  return card(standard, badges, meaning, meaning.other_spellings, source === "llm" && verdicts(word, standard));
}

function verdicts(spelling, standard) {
  const fail = (problem) => tellProblem(status, problem);
  const accept = button("accept", () => add({ spelling, standard }).catch(fail));
  const reject = button("reject", () => remove(spelling).catch(fail));
  return element("div", { className: "actions" }, accept, reject);
}

function show(found) {
  const meanings = [...found.meanings, ...found.other_senses];
  const cards = meanings.map((meaning) => meaningCard(found.word, meaning));
  if (found.standard || found.definition || found.spellings.length) {
    const own = card(found.word, [found.standard && badge("", "isStandard")], found, found.spellings);
    cards.unshift(own);
  }
  const isLabelled = [found, ...meanings].some((each) => each.model_labelled);
  place.replaceChildren(...cards);
  if (isLabelled) place.append(element("small", {}, phrase("modelLabelled")));
  if (found.llm_failure) {
    const { cause, reason } = found.llm_failure;
    const retry = button("retry", () => search(found.word));
    tellError(status, element("span", {}, phrase(`llm.${cause}`), reason && ` (${reason})`), retry);
  } else {
    tell(status, !cards.length && phrase("unknown", found));
  }
}

async function search(word, mayAskLlm = true) {
  shownWord = null;
  place.replaceChildren(); // at once, so that the last word's entry can't be accepted for this one
  tell(status, phrase("searching", { word }));
  try {
    const found = await ask("dict_lookup", { query: { word, ask_llm: mayAskLlm }, signal: newRequest() });
    shownWord = word;
    show(found);
    if (found.meanings[0]?.source === "llm") loadEntries();
  } catch (problem) {
    tellProblem(status, problem, () => search(word));
  }
}

byId("lookup").addEventListener("submit", (event) => {
  event.preventDefault();
  search(byId("word").value.trim());
});
// Without the LLM, which would only give again the answer that has just been rejected.
document.addEventListener("dictionary", () => shownWord && search(shownWord, false));
