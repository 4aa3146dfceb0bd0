// The pieces that the page is built of. Text only ever enters the page as text nodes.
import { canSay, saying } from "./language.js";

export const SURE = 0.8; // a change with less confidence is shown in amber

export const byId = (id) => document.getElementById(id);
export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

// A child that is false, null or empty is left out.
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

export const phrase = (key, values) => saying(element("span"), key, values);

export function button(key, onclick, className = "small") {
  return saying(element("button", { type: "button", className, onclick }), key);
}

export function tell(place, ...parts) {
  place.replaceChildren(...parts.filter(Boolean));
  place.classList.remove("error");
}

export function tellError(place, ...parts) {
  tell(place, ...parts);
  place.classList.add("error");
}

// What went wrong, in the page's language. A request that the page itself ended is no problem.
export function tellProblem(place, problem, retry) {
  if (problem.name === "AbortError") return;
  const key = canSay(`problem.${problem.code}`) ? `problem.${problem.code}` : "problem.other";
  const sentence = phrase(key, problem.facts ?? { detail: problem.message });
  tellError(place, sentence, retry && problem.mayPass && button("retry", retry));
}
