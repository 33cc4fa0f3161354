// The entry point: it loads the pages that the header links to.
import { switchLanguage, translatePage } from "doudizhu/shared/language.js";
import { followOwnerLink, isOwnerLink, noteVisitor } from "doudizhu/shared/owner.js";
import { loadPages, redrawPages, showCurrentPage } from "doudizhu/shared/pages.js";

translatePage();
await followOwnerLink();
await Promise.all([loadPages(), noteVisitor()]);
translatePage();
showCurrentPage();

window.addEventListener("hashchange", () => (isOwnerLink() ? location.reload() : showCurrentPage()));
document.querySelector("#language").addEventListener("click", () => {
  switchLanguage();
  redrawPages();
});
