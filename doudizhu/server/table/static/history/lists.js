// The history page's tables: games, rooms, results by level, and challenges.
import { html } from "doudizhu/shared/dom.js";
import { aidName, levelName } from "doudizhu/shared/labels.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { nameOn, scoreSheet, standingIn } from "doudizhu/shared/rooms.js";
import { percent, signed } from "doudizhu/shared/scores.js";

const openRooms = new Set();

const tag = (text, kind = "") => html("span", { class: `tag ${kind}` }, text);
const day = (time) => html("span", { class: "day" }, dateOf(time, { dateStyle: "medium" }));
const points = (number) => html("b", { class: number > 0 ? "won" : number < 0 && "lost" }, signed(number));

function table(heads, rows) {
  const row = (cell, contents) => html("tr", {}, contents.map((content) => html(cell, {}, content)));
  return html("table", {}, row("th", heads.map((key) => t(key))), rows.map((cells) => row("td", cells)));
}

export function gamesList({ count, page, pages, games, skipped, set_aside }, exportButton) {
  const turn = (key, to) => to >= 1 && to <= pages && html("a", { href: `#history?page=${to}`, "data-key": key }, t(key));
  return [
    html(
      "div",
      { class: "buttons heading" },
      html("h2", {}, t("gameCount", count.toLocaleString("en"))),
      count > 0 && exportButton,
    ),
    skipped && html("p", { class: "problem" }, t("skippedLines", skipped.count, skipped.first)),
    set_aside.length > 0 && html("p", { class: "small" }, t("setAside", set_aside.join(", "))),
    count ? table(["playedAt", "ownRole", "playedWith", "outcome", "review"], games.map(gameRow)) : html("p", {}, t("noGames")),
    pages > 1 &&
      html(
        "div",
        { class: "buttons pager" },
        [turn("newestGames", page > 2 && 1), turn("newerGames", page - 1)],
        t("pageOf", page, pages),
        [turn("olderGames", page + 1), turn("oldestGames", page < pages - 1 && pages)],
      ),
  ];
}

function gameRow({ id, time, seat, level, friends, points: own, rival, aids, is_reviewed }) {
  const company = [...friends.map((name) => name || t("friend")), level && levelName(level)].filter(Boolean);
  return [
    [day(time), " ", time && html("span", { class: "day small" }, dateOf(time, { timeStyle: "short" }))],
    t(seat),
    [company.join(" · "), rival !== null && tag(t("rivalScored", signed(rival))), aids.map((aid) => tag(aidName(aid), "aid"))],
    html("span", { class: "outcome" }, t(own > 0 ? "gameWon" : "gameLost"), " ", points(own)),
    html("a", { href: `#review?game=${id}`, "data-key": `game-${id}` }, t(is_reviewed ? "openReview" : "makeReview")),
  ];
}

/** Each opens to its score sheet, and stays open through a redraw. */
export function roomsList({ rooms, has_more }, showMore) {
  function entry(room) {
    const { id, time, played, deals, lines } = room;
    const company = lines.filter(({ is_you }) => !is_you).map(nameOn).join(", ");
    const length = played < deals ? t("roomPartly", played, deals) : t("roomWhole", played);
    const summary = html("summary", { "data-key": `room-${id}` }, day(time), ` · ${company} · ${length} · `, html("b", {}, standingIn(room)));
    const ontoggle = ({ target }) => (target.open ? openRooms.add(id) : openRooms.delete(id));
    return html("details", { open: openRooms.has(id), ontoggle }, summary, scoreSheet(room));
  }
  const more = has_more && html("div", {}, html("button", { "data-key": "olderRooms", onclick: showMore }, t("olderRooms")));
  return [html("h2", {}, t("yourRooms")), rooms.map(entry), more];
}

export function levelsPanel(levels) {
  const range = (mean, margin) => `${percent(Math.max(mean - margin, 0))}–${percent(Math.min(mean + margin, 1))}%`;
  const row = ({ level, games, mean, margin }) => [levelName(level), games, `${percent(mean)}%`, margin ? range(mean, margin) : "–"];
  return panel("byLevel", ["playedWith", "gamesPlayed", "gamesWon", "interval"], levels.map(row));
}

export function challengesPanel(challenges) {
  const row = ({ time, level, played, deals, you, rival }) => [
    [day(time), html("div", { class: "small" }, levelName(level))],
    `${played}/${deals}`,
    signed(you),
    signed(rival),
    points(you - rival),
  ];
  return panel("latestChallenges", ["playedAt", "dealsPlayed", "you", "master", "leadOverMaster"], challenges.map(row));
}

function panel(title, heads, rows) {
  return rows.length > 0 && html("section", { class: "panel" }, html("h2", {}, t(title)), table(heads, rows));
}
