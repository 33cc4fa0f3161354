// The review page: which game it shows, and fetching its review.
import { showReview } from "doudizhu/review/view.js";
import { fetchJson, fetchJsonLines } from "doudizhu/shared/api.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { addNotationFields, notationIn, revealNotation } from "doudizhu/shared/notation.js";
import { goTo, replaceFragment } from "doudizhu/shared/pages.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { keepDraft, stored } from "doudizhu/shared/stored.js";
import { playFrom } from "doudizhu/table/page.js";

const $ = (selector) => document.querySelector(`#review ${selector}`);

/**
 * `source` is a saved `game`, the game of the `board`, or a `record` with the `number` of one of its `games`.
 * `latest` was the person's latest game when this one was opened.
 */
const shown = stored("shownReview", { source: null, games: [], answer: null, latest: null });
const place = stored("reviewPlace", { turn: 0, whose: null });
const requests = latestOnly(redraw);
let redrawReview = null;

/** A link's `turn` counts from 1. */
export function show({ game, record, board, seat, level, turn }) {
  const [name, value] = Object.entries({ game, record, board }).find(([, value]) => value) ?? [];
  if (name && value !== shown.source?.[name]) review({ [name]: value, seat, level });
  else if (shown.source && !shown.answer && !requests.isBusy) review(shown.source);
  if (/^\d+$/.test(turn)) {
    place.turn = turn - 1;
    replaceFragment("review"); // or a reload would come back to that turn
  }
  redraw();
  followLatest({ opens: !name && !turn });
}

/** The tab itself opens the latest game, if that was played since the one shown was opened. */
async function followLatest({ opens }) {
  const before = shown.source;
  const { game } = await fetchJson("review/latest").catch(() => ({ game: shown.latest }));
  const isNewer = game && game !== shown.latest && game !== before?.game;
  shown.latest = game;
  if (opens && isNewer && shown.source === before && !$("textarea").matches(":focus")) review({ game });
  else redraw();
}

export function redraw() {
  $("#reviewing").hidden = !requests.isBusy;
  $("form .problem").textContent = requests.refusal?.message ?? "";
  revealNotation($("form"), requests.refusal);
  drawGames();
  $("#newer").hidden = !shown.source || !shown.latest || shown.latest === shown.source.game;
  $("#newer a").href = `#review?game=${shown.latest}`;
  if (!shown.answer) $(".output").replaceChildren();
  else if (redrawReview) redrawReview();
  else redrawReview = showReview($(".output"), shown.answer, place, serverActions);
}

function drawGames() {
  const { games, source } = shown;
  const facts = ({ winner, turns, time }) => (turns ? [time && dateOf(time), t(`winner ${winner}`), t("turnCount", turns)] : [t("faultyGame")]);
  const option = (game, index) =>
    html("option", { value: index + 1, selected: index + 1 === source.number }, [t("gameNumber", index + 1), ...facts(game)].filter(Boolean).join(" · "));
  $("#several").hidden = games.length < 2;
  $("#several span").textContent = t("severalGames", games.length);
  fill($("#several select"), games.map(option));
}

function serverActions(turn, hasOwnMistakes) {
  const { game } = shown.source;
  const { board, record } = shown.answer;
  const level = shown.source.level ?? shown.answer.level ?? undefined;
  return [
    html("button", { "data-key": "tryAnotherLine", onclick: () => goTo("advice", { game: JSON.stringify(board), turn }) }, t("tryAnotherLine")),
    record && html("button", { "data-key": "tryAgain", onclick: () => playFrom(record, turn, level) }, t("tryAgain")),
    game && hasOwnMistakes && html("a", { href: `#puzzles?tab=mistakes&game=${game}` }, t("learnFromMistakes")),
  ];
}

/** It takes the place of any review that is still running. */
function review(source) {
  Object.assign(shown, { source, answer: null, games: source.number ? shown.games : [] });
  Object.assign(place, { turn: 0, whose: null });
  redrawReview = null;
  $("progress").value = 0;
  scrollTo(0, 0);
  requests.run(fetchReview, (answer) => (shown.answer = answer));
}

/** Of several games it starts with the last that can be read, which in a log is the newest. */
async function fetchReview(isWanted) {
  const { game, board, record, seat, jokers, numbers } = shown.source;
  if (record && !shown.source.number) {
    const games = await fetchJson("review/games", { record, jokers, numbers });
    if (!isWanted()) return;
    Object.assign(shown, { games, source: { ...shown.source, number: games.findLastIndex((one) => one.turns) + 1 || 1 } });
    redraw();
  }
  const asked = { game, board: board && JSON.parse(board), record, number: shown.source.number, jokers, numbers };
  for await (const line of fetchJsonLines("review", asked)) {
    if (!isWanted()) return;
    if (line.review) return { ...line, you: line.you ?? SEATS.find((role) => role === seat) };
    $("progress").value = line.progress;
  }
  throw new Error(t("offline"));
}

addNotationFields($("form"));
keepDraft($("form"), "reviewDraft");
$("form").addEventListener("submit", (event) => {
  event.preventDefault();
  replaceFragment("review"); // or a reload would go back to the game that the link named
  review({ record: $("textarea").value, ...notationIn($("form")) });
});
$("#several select").addEventListener("change", (event) => review({ ...shown.source, number: Number(event.target.value) }));
