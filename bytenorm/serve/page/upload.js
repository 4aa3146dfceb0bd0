// A dropped file is previewed, then normalized, and comes back as xlsx.
import { byId, percent, phrase, tell, tellError, tellProblem } from "./parts.js";
import { chosen, showPreview } from "./preview.js";
import { hideReport, showReport } from "./report.js";
import { Problem, ask, askWithProgress, newestOnly } from "./service.js";
import { settings } from "./settings.js";

const LARGEST = 20 << 20;
const ABOUT_ENCODING = ["wrong_encoding", "unmarked_utf16"];
const [drop, encoding, progress, status] = ["drop", "encoding", "progress", "file-status"].map(byId);
const newRequest = newestOnly();
let file;

function setWorking(isWorking) {
  byId("working").hidden = !isWorking;
  byId("file-choices").disabled = isWorking;
  progress.removeAttribute("value"); // until a share is known
}

// Do one step with the file, which can be cancelled, or tried again if it fails.
async function step(doing, action) {
  const signal = newRequest();
  hideReport();
  setWorking(true);
  tell(status, phrase(doing));
  try {
    if (file.size > LARGEST) throw new Problem({ code: "too_large" });
    // A browser refuses to read a file that has been saved again since it was chosen.
    const body = await file.arrayBuffer().catch(() => Promise.reject(new Problem({ code: "file_changed" })));
    await action({ body, signal }, [["name", file.name], ["encoding", encoding.value]]);
    tell(status);
  } catch (problem) {
    if (signal.aborted) return;
    if (ABOUT_ENCODING.includes(problem.code)) byId("encoding-field").hidden = false;
    tellProblem(status, problem, () => step(doing, action));
  }
  setWorking(false);
}

function preview() {
  showPreview([]);
  step("reading", async (options, query) => showPreview((await ask("preview_file", { ...options, query })).sheets));
}

function normalize() {
  const choices = chosen();
  if (!choices.some(([name]) => name === "position")) return tellError(status, phrase("problem.which_column"));
  step("working", async (options, query) => {
    const used = settings();
    const asked = { ...used.options, only_diacritics: used.route === "restore_diacritics", report: true };
    query.push(...choices, ...Object.entries(asked));
    const result = await askWithProgress("normalize_file", { ...options, query }, (done) => {
      progress.value = done;
      tell(status, phrase("workingShare", { share: percent(done) }));
    });
    showReport(file.name, result, used);
  });
}

function take(files) {
  if (!files.length) return;
  [file] = files;
  byId("file-name").textContent = file.name;
  byId("encoding-field").hidden = true;
  encoding.selectedIndex = 0;
  preview();
  byId("files").scrollIntoView({ behavior: "smooth" });
}

byId("file").addEventListener("change", ({ target }) => {
  take(target.files);
  target.value = ""; // so that the same file can be chosen again
});
encoding.addEventListener("change", preview);
byId("file-form").addEventListener("submit", (event) => {
  event.preventDefault();
  normalize();
});
byId("cancel").addEventListener("click", () => {
  newRequest();
  setWorking(false);
  tell(status, phrase("cancelled"));
});
// Anywhere on the page, since a near miss would make the browser leave it for the file.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    drop.classList.toggle("over", kind === "dragover");
    if (kind === "drop") take(event.dataTransfer.files);
  });
}
