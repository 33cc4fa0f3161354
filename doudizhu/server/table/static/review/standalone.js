// The entry point of the file that `doudizhu review --html` writes.
import { showReview } from "doudizhu/review/view.js";
import { switchLanguage, translatePage } from "doudizhu/shared/language.js";

export function showStandalone(answer) {
  translatePage();
  const redraw = showReview(document.querySelector("main"), answer, { turn: 0, whose: null });
  document.querySelector("#language").addEventListener("click", () => {
    switchLanguage();
    redraw();
  });
}
