import { loadEntries } from "./dictionary.js";
import { startEditor } from "./editor.js";
import "./examples.js";
import { switchLanguage, translate } from "./language.js";
import "./lookup.js";
import { byId } from "./parts.js";
import { loadDefaults } from "./settings.js";
import "./upload.js";

translate();
byId("language").addEventListener("click", switchLanguage);
loadDefaults();
loadEntries();
startEditor();
