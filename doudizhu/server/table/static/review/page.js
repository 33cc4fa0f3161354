// The review page: which game it shows, and fetching its review.
import { showReview } from "doudizhu/review/view.js";
import { fetchJson, fetchJsonLines } from "doudizhu/shared/api.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { addNotationFields, notationIn, revealNotation } from "doudizhu/shared/notation.js";
import { replaceFragment } from "doudizhu/shared/pages.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { keepDraft, stored } from "doudizhu/shared/stored.js";
import { playFrom } from "doudizhu/table/page.js";

const $ = (selector) => document.querySelector(`#review ${selector}`);

/** `source` is a saved `game`, or a `record` with the `number` of one of its `games`. */
const shown = stored("review", { source: null, games: [], answer: null });
const place = stored("reviewPlace", { turn: 0, whose: null });
const requests = latestOnly(redraw);
let redrawReview = null;

/** A link's `turn` counts from 1. */
export function show({ game, record, seat, turn }) {
  const isNew = game ? game !== shown.source?.game : record && record !== shown.source?.record;
  if (isNew) review(game ? { game } : { record, seat });
  else if (shown.source && !shown.answer && !requests.isBusy) review(shown.source);
  if (/^\d+$/.test(turn)) {
    place.turn = turn - 1;
    replaceFragment("review"); // or a reload would come back to that turn
  }
  redraw();
}

export function redraw() {
  $("#reviewing").hidden = !requests.isBusy;
  $("form .problem").textContent = requests.refusal?.message ?? "";
  revealNotation($("form"), requests.refusal);
  drawGames();
  if (!shown.answer) $(".output").replaceChildren();
  else if (redrawReview) redrawReview();
  else redrawReview = showReview($(".output"), shown.answer, place, serverActions);
}

function drawGames() {
  const { games, source } = shown;
  const facts = ({ winner, turns, time }) => (winner ? [time && dateOf(time), t(`winner ${winner}`), t("turnCount", turns)] : [t("faultyGame")]);
  const option = (game, index) =>
    html("option", { value: index + 1, selected: index + 1 === source.number }, [t("gameNumber", index + 1), ...facts(game)].filter(Boolean).join(" · "));
  $("#several").hidden = games.length < 2;
  $("#several span").textContent = t("severalGames", games.length);
  fill($("#several select"), games.map(option));
}

function serverActions(turn, hasOwnMistakes) {
  const { game } = shown.source;
  return [
    html("button", { "data-key": "tryAgain", onclick: () => playFrom(shown.answer.record, turn) }, t("tryAgain")),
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
  const { game, record, number, seat, jokers, numbers } = shown.source;
  if (!game && !number) {
    const games = await fetchJson("review/games", { record, jokers, numbers });
    if (!isWanted()) return;
    Object.assign(shown, { games, source: { ...shown.source, number: games.findLastIndex((one) => one.winner) + 1 || 1 } });
    redraw();
  }
  for await (const line of fetchJsonLines("review", { ...shown.source, seat: undefined })) {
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
