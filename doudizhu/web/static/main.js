// The entry point: it loads the pages that the header links to.
import { switchLanguage, translatePage } from "doudizhu/shared/language.js";
import { loadPages, redrawPages, showCurrentPage } from "doudizhu/shared/pages.js";

await loadPages();
translatePage();
showCurrentPage();

window.addEventListener("hashchange", showCurrentPage);
document.querySelector("#language").addEventListener("click", () => {
  switchLanguage();
  redrawPages();
});
