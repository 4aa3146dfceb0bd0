// The mode and the slider, which the editor and files share.
import { saying } from "./language.js";
import { byId, percent } from "./parts.js";
import { ask } from "./service.js";
import { readStored, store } from "./storage.js";

const [mode, boldness] = ["mode", "boldness"].map(byId);
let least = JSON.parse(readStored("sessionStorage", "least")); // null until the slider is moved
let serversLeast = null;

export function settings() {
  const [route, language, style] = mode.value.split(" ");
  const asked = Object.entries({ min_confidence: least, language, style });
  return { mode: mode.value, route, options: Object.fromEntries(asked.filter(([, value]) => value != null)) };
}

export async function loadDefaults() {
  mode.value = readStored("sessionStorage", "mode") ?? mode.value;
  show();
  const health = await ask("health").catch(() => null); // the editor says so if the server is away
  serversLeast = health?.min_confidence;
  show();
}

function show() {
  const { route, options } = settings();
  const [isSpoken, inForce] = [route === "speak", least ?? serversLeast];
  saying(byId("output-title"), isSpoken ? "spokenForm" : "standardForm");
  byId("input").lang = byId("output").lang = options.language ?? "vi";
  // Every number must be said somehow. The slider is for the teen code around it, which is Vietnamese.
  byId("slider").hidden = isSpoken && options.language !== "vi";
  if (inForce == null) return;
  boldness.value = Math.round(100 - 100 * inForce);
  saying(byId("threshold"), isSpoken ? "spokenThreshold" : "threshold", { least: percent(inForce) });
}

function changed() {
  store("sessionStorage", "mode", mode.value);
  store("sessionStorage", "least", JSON.stringify(least));
  show();
  document.dispatchEvent(new Event("settings"));
}

mode.addEventListener("change", changed);
boldness.addEventListener("input", () => {
  least = (100 - boldness.valueAsNumber) / 100;
  changed();
});
