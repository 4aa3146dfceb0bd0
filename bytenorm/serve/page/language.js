// An element remembers which phrase it shows, so that all of the page can change language at once.
import { readStored, store } from "./storage.js";
import { WORDS } from "./words.js";

const preferred = navigator.language.startsWith("vi") ? "vi" : "en";
let language = readStored("localStorage", "language") ?? preferred;

export const canSay = (key) => Object.hasOwn(WORDS, key);

function say(key, values = {}) {
  const [vietnamese, english] = WORDS[key];
  const template = language === "vi" ? vietnamese : english;
  return template.replace(/\{(\w+)\}/g, (_, name) => values[name]?.toLocaleString(language) ?? "");
}

export function saying(place, key, values = {}) {
  place.dataset.say = key;
  place.dataset.values = JSON.stringify(values);
  place.textContent = say(key, values);
  return place;
}

export function labelled(place, key, values = {}) {
  place.dataset.label = key;
  place.dataset.values = JSON.stringify(values);
  place.ariaLabel = say(key, values);
  return place;
}

export function translate() {
  document.documentElement.lang = language;
  const properties = { say: "textContent", placeholder: "placeholder", label: "ariaLabel" };
  for (const [attribute, property] of Object.entries(properties)) {
    for (const each of document.querySelectorAll(`[data-${attribute}]`)) {
      each[property] = say(each.dataset[attribute], JSON.parse(each.dataset.values ?? "{}"));
    }
  }
}

export function switchLanguage() {
  language = language === "vi" ? "en" : "vi";
  store("localStorage", "language", language);
  translate();
}
