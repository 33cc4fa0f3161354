// A room's score sheet, as the table and the history show it.
import { html } from "doudizhu/shared/dom.js";
import { addStrings, t } from "doudizhu/shared/language.js";
import { signed } from "doudizhu/shared/scores.js";

addStrings({
  "sheet deal": ["Deal {}", "第 {} 副"],
  "sheet earlier": ["Earlier", "此前"],
  "sheet total": ["Total", "合计"],
  "sheet place": ["place {} of {}, with {}", "第 {} 名（共 {} 家），{} 分"],
  "sheet watched": ["you did not play", "你没有上桌"],
});

export const nameOn = ({ name, is_you }) => (is_you ? t("you") : name === null ? t("theAgent") : name || t("friend"));

/** Equal totals share a place. */
export function standingIn({ lines }) {
  const own = lines.find((line) => line.is_you);
  if (!own) return t("sheet watched");
  return t("sheet place", 1 + lines.filter(({ total }) => total > own.total).length, lines.length, signed(own.total));
}

/** A column for each player, the leader first. The totals come before the deals, of which there may be many. */
export function scoreSheet({ lines, played }) {
  const cell = (points) => html("td", { class: points > 0 ? "won" : points < 0 && "lost" }, points === null ? "–" : signed(points));
  const row = (label, pointsOf, style) => html("tr", { class: style }, html("th", { scope: "row" }, label), lines.map(pointsOf).map(cell));
  const table = html(
    "table",
    {},
    html("tr", {}, html("td"), lines.map((line) => html("th", { scope: "col" }, nameOn(line)))),
    row(t("sheet total"), (line) => line.total, "sum"),
    lines.some((line) => line.carried) && row(t("sheet earlier"), (line) => line.carried),
    Array.from({ length: played }, (_, deal) => row(t("sheet deal", deal + 1), (line) => line.points[deal])),
  );
  return html("div", { class: "score-sheet" }, table);
}
