// A file's first rows, in which the user picks the sheet, the header row and the columns.
import { labelled } from "./language.js";
import { byId, element } from "./parts.js";

const [form, sheetChoice, table] = ["file-form", "sheet", "rows"].map(byId);
let sheets = [];

// As a spreadsheet names columns: A to Z, then AA.
function letters(position) {
  const last = String.fromCharCode("A".charCodeAt(0) + ((position - 1) % 26));
  return position > 26 ? letters(Math.floor((position - 1) / 26)) + last : last;
}

export function showPreview(given) {
  sheets = given;
  byId("preview").hidden = !sheets.length;
  byId("sheet-field").hidden = sheets.length < 2;
  sheetChoice.replaceChildren(...sheets.map((sheet) => new Option(sheet.name)));
  if (!sheets.length) return;
  const words = sheets.map((sheet) => sheet.words);
  sheetChoice.selectedIndex = words.indexOf(Math.max(...words));
  showSheet();
}

// As the pairs of a query.
export function chosen() {
  const { name } = sheets[sheetChoice.selectedIndex];
  const boxes = [...form.querySelectorAll("input:checked")].map((box) => [box.name, box.value]);
  return name === null ? boxes : [["sheet", name], ...boxes];
}

function choiceCell(box, text, scope) {
  return element("th", { scope }, element("label", {}, box, text));
}

function showSheet() {
  const sheet = sheets[sheetChoice.selectedIndex];
  const rows = Object.entries(sheet.rows);
  const columns = rows[0][1].map((_, at) => {
    const [position, name] = [at + 1, letters(at + 1)];
    const box = element("input", { type: "checkbox", name: "position", value: position, checked: position === sheet.text_column });
    return choiceCell(labelled(box, "pickColumn", { name }), name, "col");
  });
  const body = rows.map(([number, cells]) => {
    const box = element("input", { type: "radio", name: "header_row", value: number, checked: Number(number) === sheet.header_row });
    const texts = cells.map((cell) => element("td", { title: cell }, cell));
    return element("tr", {}, choiceCell(labelled(box, "pickHeader", { number }), number, "row"), ...texts);
  });
  table.replaceChildren(element("thead", {}, element("tr", {}, element("th"), ...columns)), element("tbody", { lang: "vi" }, ...body));
  byId("no-header").checked = sheet.header_row === 0;
  shade();
  const picked = table.querySelector("thead input:checked")?.closest("th");
  table.parentElement.scrollLeft = (picked?.offsetLeft ?? 0) - table.parentElement.clientWidth / 3;
}

// Shade the cells that will be normalized.
function shade() {
  const headerRow = Number(form.querySelector("[name=header_row]:checked")?.value);
  const columns = [...table.querySelectorAll("thead input")];
  for (const row of table.tBodies[0].rows) {
    const number = Number(row.querySelector("input").value);
    row.classList.toggle("header", number === headerRow);
    row.classList.toggle("above", number < headerRow);
    for (const [at, cell] of row.querySelectorAll("td").entries()) {
      cell.classList.toggle("picked", number > headerRow && columns[at].checked);
    }
  }
}

sheetChoice.addEventListener("change", showSheet);
byId("preview").addEventListener("change", shade);
