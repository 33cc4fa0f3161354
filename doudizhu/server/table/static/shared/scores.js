// Shows win chances and scores, for the table, advice and review pages.
import { html } from "doudizhu/shared/dom.js";
import { addStrings, t } from "doudizhu/shared/language.js";
import { moveTiles } from "doudizhu/shared/cards.js";

addStrings({
  tooClose: ["too close to call", "难分高下"],
  agentChoice: ["agent's choice", "AI 会这样出"],
  "order win": ["In order of win chance.", "按胜率排序。"],
  "order score": ["In order of expected score.", "按期望得分排序。"],
});

export const percent = (share) => Math.round(100 * share);

export function signed(number, digits = 0) {
  return (number < 0 ? "−" : number > 0 ? "+" : "") + Math.abs(number).toFixed(digits);
}

/** Moves with their win chances and scores, the best first. `marks` holds, by move, the key of a text to tag it with. */
export function movesTable(moves, marks = {}) {
  const margin = (text) => html("span", { class: "small" }, ` ± ${text}`);
  const tag = (key) => key && html("span", { class: `tag ${key}` }, t(key));
  const row = (option) =>
    html(
      "tr",
      {},
      html("td", {}, moveTiles(option.move), [marks[option.move], option.too_close && "tooClose", option.agent_choice && "agentChoice"].map(tag)),
      html("td", { class: "chance", vars: { share: option.win } }, `${percent(option.win)}%`, margin(percent(option.win_margin))),
      html("td", {}, signed(option.score, 1), margin(option.score_margin.toFixed(1))),
    );
  const heads = ["move", "winChance", "score"].map((key) => html("th", {}, t(key)));
  return html("table", { class: "moves" }, html("tr", {}, heads), moves.map(row));
}
