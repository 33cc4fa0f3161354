// The result of a deal with its settlement, and the scores of a challenge or a room.
import { moveTiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { aidName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { scoreSheet, standingIn } from "doudizhu/shared/rooms.js";
import { signed } from "doudizhu/shared/scores.js";
import { holderAt } from "doudizhu/table/people.js";

const total = (games, who) => games.reduce((sum, game) => sum + game[who], 0);

/** One who waits for a deal has no result of their own at a room's end. */
export function resultPanel(table) {
  const { result, room, is_room_over, is_room_kept } = table;
  return html(
    "section",
    { class: "panel result", role: "status" },
    is_room_over && html("div", { class: "standings" }, html("h2", {}, t("room over", standingIn(room))), scoreSheet(room)),
    result && html("div", { class: "last-deal" }, dealResult(table)),
    room && !is_room_kept && html("p", { class: "problem" }, t("room notKept")),
  );
}

function dealResult(table) {
  const { result, challenge, level } = table;
  const link = `#${new URLSearchParams({ level, auction: "points", ...result.link })}`;
  const [text, points] = heading(table);
  return [
    html("h2", {}, t(text), " ", html("b", { class: points < 0 ? "lost" : "won" }, signed(points))),
    challenge && challengeScores(challenge.games),
    html("div", { class: "settlement" }, factors(table), payments(table)),
    result.save_failure && html("p", { class: "problem" }, t("notSaved", result.save_failure)),
    html(
      "p",
      { class: "small" },
      result.aids.length > 0 && [t("notCounted", result.aids.map(aidName).join(" · ")), " · "],
      html("a", { href: link, target: "_blank", "data-key": "link" }, t("dealLink")),
    ),
  ];
}

/** From the stake to what a peasant pays or gets, and then the doubles that come on top. */
function factors(table) {
  const { stake, bombs, spring, before_doubles, doubled } = table.result.settlement;
  const row = (label, value, style) => html("tr", { class: style }, html("th", { scope: "row" }, label), html("td", {}, value));
  const note = (text) => html("span", { class: "small" }, " ", text);
  const bomb = ({ place, move }) => row([t(move.length === 2 ? "settle rocket" : "settle bomb"), " ", moveTiles(move), note(holderAt(table, place))], "×2");
  const double = ({ role }, place) => doubled[place] && row([t("settle double", holderAt(table, place)), note(t(role === "landlord" ? "settle both" : "settle own"))], "×2");
  return html(
    "table",
    { class: "factors" },
    row(t("stake"), stake),
    bombs.map(bomb),
    spring && row([t(`settle ${spring}`), note(t(`settle about ${spring}`))], "×2"),
    row(t("settle each"), before_doubles, "sum"),
    table.game.seats.map(double),
  );
}

function payments(table) {
  const { before_doubles, doubled, points } = table.result.settlement;
  const landlord = table.game.seats.findIndex(({ role }) => role === "landlord");
  const peasants = [...points.keys()].filter((place) => place !== landlord);
  function working(place) {
    if (place === landlord) return peasants.map((peasant) => Math.abs(points[peasant])).join(" + ");
    return [before_doubles, ...[landlord, place].filter((one) => doubled[one]).map(() => 2)].join(" × ");
  }
  const row = (place) =>
    html(
      "tr",
      { class: place === 0 && "yours" },
      html("th", { scope: "row" }, holderAt(table, place)),
      html("td", { class: "small" }, t(points[place] > 0 ? "settle gets" : "settle pays", working(place))),
      html("td", { class: points[place] > 0 ? "won" : "lost" }, signed(points[place])),
    );
  return html("table", { class: "payments" }, [...peasants, landlord].map(row));
}

/** A finished challenge is headed by the lead over the master, and anything else by the deal's points. */
function heading({ result: { points }, challenge, room }) {
  if (room) return [points > 0 ? "dealWon" : "dealLost", points];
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
  return html("table", { class: "challenge" }, html("tr", {}, head(t("dealNumber")), numbers, head(t("sum"))), row("you", "you"), row("master", "rival"));
}
