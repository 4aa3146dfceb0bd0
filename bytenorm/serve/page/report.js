// What became of a file: the summary, the downloads, and the audit of its replacements.
import { remember } from "./dictionary.js";
import { labelled, saying } from "./language.js";
import { SURE, button, byId, element, percent, phrase, tell, tellProblem } from "./parts.js";

const XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const AT_A_TIME = 10;
const downloads = byId("downloads");
let used; // the settings that the file was normalized with

export function hideReport() {
  byId("report").hidden = true;
  for (const link of downloads.querySelectorAll("a")) URL.revokeObjectURL(link.href);
  downloads.replaceChildren();
}

export function showReport(fileName, result, settings) {
  const stem = fileName.replace(/\.[^.]*$/, "");
  const { texts, changed, edits } = result;
  saying(byId("summary"), texts ? "summary" : "noTexts", { texts, changed, edits });
  const workbook = download(result.workbook, `${stem}.normalized.xlsx`, "download", "button primary");
  downloads.append(workbook);
  used = settings;
  if (result.audit.length) downloads.append(download(result.audit_workbook, `${stem}.audit.xlsx`, "downloadAudit", "button"));
  byId("audit").replaceChildren(
    findingList("audit", result.audit.filter((finding) => finding.written !== null)),
    findingList("unresolved", result.audit.filter((finding) => finding.written === null)),
  );
  byId("again").hidden = true;
  byId("report").hidden = false;
  workbook.focus();
  if (texts) workbook.click();
}

function download(base64, name, key, className) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const href = URL.createObjectURL(new Blob([bytes], { type: XLSX }));
  return saying(element("a", { href, download: name, title: name, className }), key);
}

function findingList(titleKey, findings) {
  const list = element("ul", { className: "findings" });
  const more = button("showMore", showMore);

  function showMore() {
    const shown = list.children.length;
    list.append(...findings.slice(shown, shown + AT_A_TIME).map(findingRow));
    more.hidden = list.children.length === findings.length;
  }

  showMore();
  const hint = element("p", { className: "hint" }, phrase(`${titleKey}Hint`));
  return element("div", { hidden: !findings.length }, element("h3", {}, phrase(titleKey)), hint, list, more);
}

// An example, with the spelling in bold wherever it is a whole word.
function quoted(example, spelling) {
  const escaped = spelling.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const word = new RegExp(`(?<![\\p{L}\\p{N}])(${escaped})(?![\\p{L}\\p{N}])`, "iu");
  const parts = example.normalize("NFC").split(word).map((part, at) => (at % 2 ? element("b", {}, part) : part));
  return element("p", { lang: "vi", className: "example" }, "“", ...parts, "”");
}

function findingRow(finding) {
  const { spelling, written, count, confidence, examples } = finding;
  const title = element("strong", { lang: "vi" }, written === null ? spelling : `${spelling} → ${written}`);
  const className = confidence < SURE ? "badge unsure" : "badge";
  const badge = written !== null && element("span", { className }, phrase("sure", { share: percent(confidence) }));
  const heading = element("div", { className: "heading" }, title, badge, element("small", {}, phrase("times", { count })));
  const evidence = element("div", {}, heading, ...examples.map((example) => quoted(example, spelling)));
  // The dictionary is of Vietnamese words. It has no say in how a number is spoken.
  const isWord = used.route !== "speak" || (used.options.language === "vi" && /^[\p{L} ]+$/u.test(spelling));
  return element("li", {}, evidence, isWord && correction(finding));
}

function correction({ spelling, written, rivals }) {
  const status = element("p", { className: "status", role: "status" });
  const reading = element("input", { lang: "vi", value: written ?? "", required: true, maxLength: 500, autocomplete: "off" });
  labelled(reading, "readAs", { spelling });

  async function save(standard) {
    try {
      tell(status, await remember(spelling, standard));
      byId("again").hidden = false;
    } catch (problem) {
      tellProblem(status, problem);
    }
  }

  function onsubmit(event) {
    event.preventDefault();
    save(reading.value);
  }

  const keep = button("alwaysKeep", () => save(spelling));
  if (used.route === "restore_diacritics") return element("div", {}, keep, status);
  const chips = rivals.filter(([text]) => text !== spelling).map(([text, share]) => {
    const onclick = () => (reading.value = text);
    return element("button", { type: "button", className: "chip", onclick }, text, " ", element("small", {}, percent(share)));
  });
  const read = saying(element("button", { className: "small" }), "alwaysRead");
  const readings = element("div", { className: "actions" }, reading, ...chips);
  return element("form", { onsubmit }, readings, element("div", { className: "actions" }, read, keep), status);
}
