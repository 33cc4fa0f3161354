// Shows win chances and scores, for the table, advice and review pages.
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { tiles } from "doudizhu/shared/cards.js";

export const percent = (share) => Math.round(100 * share);

export function signed(number, digits = 0) {
  return (number < 0 ? "−" : number > 0 ? "+" : "") + Math.abs(number).toFixed(digits);
}

/** Moves with their win chances and scores, the best first. */
export function movesTable(moves, played) {
  const margin = (text) => html("span", { class: "small" }, ` ± ${text}`);
  const row = (option) =>
    html(
      "tr",
      {},
      html("td", {}, tiles(option.move), option.move === played && html("span", { class: "tag" }, t("played"))),
      html("td", { class: "chance", vars: { share: option.win } }, `${percent(option.win)}%`, margin(percent(option.win_margin))),
      html("td", {}, signed(option.score, 1), margin(option.score_margin.toFixed(1))),
    );
  const heads = ["move", "winChance", "score"].map((key) => html("th", {}, t(key)));
  return html("table", { class: "moves" }, html("tr", {}, heads), moves.map(row));
}
