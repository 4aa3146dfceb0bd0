// An example goes after the user's text, and in place of the example before it.
import { replaceRange } from "./editor.js";
import { byId } from "./parts.js";
import { settings } from "./settings.js";

const EXAMPLES = {
  normalize_text: [
    "sp dùng ổn, giao nhanh lém 😍 mà nv tư vấn hơi lâu. mn nên mua thử nhaaa",
    "hom nay troi dep qua di choi ko",
    "Ko bít nữa, để t hỏi ny xem có đi đc k :))",
  ],
  restore_diacritics: ["Hom nay troi dep qua, minh di dao nhe", "cam on ban da giup do gia dinh toi"],
  vi: ["Hẹn mn lúc 7h30 ngày 3/4, vé 105k", "Đội nhà thắng 2-1, nhiệt độ 31°C"],
  zh: ["2024年3月4日，我买了2个苹果，一共12.5元"],
  uz: ["27-mart kuni soat 14:30 da 3 kishi keldi"],
};
const [input, remove] = ["input", "remove-example"].map(byId);
let added = "";
let tried = 0;

function replaceExample(example) {
  const end = input.value.length;
  const start = remove.hidden ? end : end - added.length;
  added = example && start ? `\n${example}` : example;
  replaceRange(start, end, added);
  input.scrollTop = input.scrollHeight;
}

byId("example").addEventListener("click", () => {
  const { route, options } = settings();
  const examples = EXAMPLES[options.language ?? route];
  replaceExample(examples[tried++ % examples.length]);
});
remove.addEventListener("click", () => {
  replaceExample("");
  input.focus();
});
input.addEventListener("input", () => {
  if (!input.value.endsWith(added)) added = ""; // once edited, it is the user's text
  remove.hidden = !added;
});
