// The result of a deal, and the scores of a challenge.
import { html } from "doudizhu/shared/dom.js";
import { aidName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { signed } from "doudizhu/shared/scores.js";

const total = (games, who) => games.reduce((sum, game) => sum + game[who], 0);

export function resultPanel({ result, game, challenge, level }) {
  const link = `#${new URLSearchParams({ level, auction: "points", ...result.link })}`;
  const [text, points] = heading(result, challenge);
  return html(
    "section",
    { class: `panel result ${points < 0 ? "lost" : "won"}`, role: "status" },
    html("h2", {}, t(text), " ", html("b", {}, signed(points))),
    game.spring && html("p", {}, t("spring")),
    challenge && challengeScores(challenge.games),
    result.save_failure && html("p", { class: "problem" }, t("notSaved", result.save_failure)),
    result.aids.length > 0 && html("p", { class: "small" }, t("notCounted", result.aids.map(aidName).join(" · "))),
    html("a", { href: link, target: "_blank", "data-key": "link" }, t("dealLink")),
  );
}

/** A finished challenge is headed by the lead over the master, and anything else by the deal's points. */
function heading({ points }, challenge) {
  if (!challenge) return [points > 0 ? "won" : "lost", points];
  const { games, deals } = challenge;
  if (games.length < deals || games.at(-1).rival === null) return [points > 0 ? "dealWon" : "dealLost", points];
  const lead = total(games, "you") - total(games, "rival");
  return [lead > 0 ? "challengeWon" : lead < 0 ? "challengeLost" : "challengeDrawn", lead];
}

function challengeScores(games) {
  const head = (text, title) => html("th", { title }, text);
  const row = (label, who) =>
    html(
      "tr",
      {},
      head(t(label)),
      games.map((game) => html("td", {}, game[who] === null ? "…" : signed(game[who]))),
      head(signed(total(games, who))),
    );
  const numbers = games.map((game, index) => head(index + 1, t(game.role)));
  return html("table", {}, html("tr", {}, head(t("dealNumber")), numbers, head(t("sum"))), row("you", "you"), row("master", "rival"));
}
