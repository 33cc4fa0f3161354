// The entry point: it loads the pages that the header links to.
import { onReconnect } from "doudizhu/shared/api.js";
import { switchLanguage, translatePage } from "doudizhu/shared/language.js";
import { followOwnerLink, isOwnerLink, noteVisitor } from "doudizhu/shared/owner.js";
import { loadPages, redrawPages, showCurrentPage } from "doudizhu/shared/pages.js";

const loading = document.querySelector("#loading");

translatePage();
try {
  await followOwnerLink();
  await Promise.all([loadPages(), noteVisitor()]);
} catch (failure) {
  onReconnect(() => location.reload());
  loading.textContent = failure.message;
  throw failure;
}
loading.remove();
translatePage();
showCurrentPage();

onReconnect(redrawPages);
window.addEventListener("hashchange", () => (isOwnerLink() ? location.reload() : showCurrentPage()));
document.querySelector("#language").addEventListener("click", () => {
  switchLanguage();
  redrawPages();
});
