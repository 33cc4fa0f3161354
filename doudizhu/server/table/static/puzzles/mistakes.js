// "Learn from my mistakes": each flagged turn of your reviewed games, until you find a good move.
import { action, drawBoard, isShown, moveActions, selectMove } from "doudizhu/puzzles/board.js";
import { fetchJson, fetchJsonLines } from "doudizhu/shared/api.js";
import { HIGH_TO_LOW, moveTiles, shortName, tiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { SEATS, sideOf } from "doudizhu/shared/seats.js";
import { stored } from "doudizhu/shared/stored.js";
import { gradeTag, movesTable, reasonsFor, taskOf } from "doudizhu/shared/verdicts.js";

const MOST_REMEMBERED = 2000;

const progress = stored("mistakes", { corrected: [] }, localStorage);
const requests = latestOnly(redraw);
let onlyGame = null;
let found = null;
/** The mistakes still to correct, the one on the board first. */
let queue = [];
/** The server's judgement of the last move tried, or the answer that was asked for. */
let attempt = null;

const idOf = ({ game, turn }) => `${game}:${turn}`;
const isCorrected = (mistake) => progress.corrected.includes(idOf(mistake));

export function show({ game }) {
  [onlyGame, found] = [game, null];
  requests.run(fetchMistakes, start);
}

export function redraw() {
  if (isShown("mistakes")) drawBoard(!found ? {} : queue.length ? scene(queue[0]) : ending(), requests);
}

function fetchMistakes() {
  return fetchJson(onlyGame ? `mistakes?${new URLSearchParams({ game: onlyGame })}` : "mistakes");
}

function start(answer) {
  found = answer;
  goOn(found.mistakes);
}

function goOn(mistakes) {
  requests.cancel();
  queue = mistakes.filter((mistake) => !isCorrected(mistake));
  showAttempt(null);
}

/** One that is skipped, or whose answer was shown, comes round again. */
function next() {
  goOn([...queue.slice(1), queue[0]]);
}

function showAttempt(judged) {
  attempt = judged;
  if (judged?.result === "good") progress.corrected = [...progress.corrected, idOf(queue[0])].slice(-MOST_REMEMBERED);
  selectMove(judged?.result === "shown" ? judged.move : "pass");
  redraw();
}

function judge(move) {
  const { game, turn } = queue[0];
  return fetchJson("mistakes/attempt", { game, turn, move });
}

function tryMove(move) {
  requests.run(() => judge(move), showAttempt);
}

function showAnswer() {
  requests.run(() => judge(queue[0].best), (judged) => showAttempt({ ...judged, result: "shown" }));
}

function forget() {
  const ids = found.mistakes.map(idOf);
  progress.corrected = progress.corrected.filter((id) => !ids.includes(id));
  goOn(found.mistakes);
}

async function reviewMore(isWanted) {
  for (const game of found.unreviewed) {
    for await (const line of fetchJsonLines("review", { game })) if (line.review || !isWanted()) break;
    if (!isWanted()) return;
  }
  return fetchMistakes();
}

function scene(mistake) {
  const { game, turn, time, seat, cards_left, moves, to_beat, verdict } = mistake;
  const other = (distance) => {
    const index = (SEATS.indexOf(seat) + distance) % SEATS.length;
    const name = t(SEATS[index]);
    const isPartner = sideOf(SEATS[index]) === sideOf(seat);
    return { name: isPartner ? t("ownSide", name) : name, cardsLeft: cards_left[index], move: moves[turn + distance - SEATS.length] };
  };
  const isDone = ["good", "shown"].includes(attempt?.result);
  const answer = () =>
    html(
      "section",
      { class: "panel" },
      html("p", {}, taskOf(mistake)),
      movesTable(attempt.moves, seat, { [attempt.move]: attempt.result === "good" && "tried", [verdict.move]: "played" }),
      html("a", { href: `#review?game=${game}&turn=${turn + 1}` }, t("seeInReview")),
    );
  return {
    task: [
      t("youPlayed", t(seat)),
      moveTiles(verdict.move),
      gradeTag(verdict),
      html("small", {}, time && `${dateOf(time, { dateStyle: "medium" })} · `, t("correctedOf", found.mistakes.filter(isCorrected).length, found.mistakes.length)),
    ],
    others: [1, 2].map(other),
    notice: attempt ? [t(`attempt ${attempt.result}`), moveTiles(attempt.move)] : [t("findBetter"), " ", taskOf(mistake)],
    actions: isDone
      ? action("nextOne", next, { isPrimary: true })
      : [action("skip", next, { enabled: queue.length > 1 }), action("hint", showAnswer, { label: t("showAnswer") }), moveActions(tryMove, { canPass: Boolean(to_beat) })],
    cards: mistake.hand,
    below: [attempt && (isDone ? answer() : whyNot(mistake)), whatYouKnew(mistake)],
  };
}

/** The reasons do not name the best move, so they are a hint and not the answer. */
function whyNot(mistake) {
  const verdict = html("div", { class: "verdict" }, html("h2", {}, t("whyNotMove"), moveTiles(attempt.move)), html("p", {}, taskOf(mistake)), reasonsFor(attempt.move, attempt.moves));
  return html("section", { class: "panel" }, verdict);
}

function whatYouKnew({ unseen, public: publicCards, moves }) {
  const count = (rank) => unseen.split(rank).length - 1;
  const cell = (rank) => html("span", { vars: { share: count(rank) / 6 } }, html("b", {}, shortName(rank)), count(rank) || "·");
  const part = (title, content) => html("div", { class: "holding" }, html("b", {}, t(title)), content);
  const played = [...SEATS.map((seat) => html("span", { class: "small" }, t(seat))), ...moves.map(moveTiles)];
  return html(
    "section",
    { class: "panel" },
    part("unseenCards", html("div", { class: "ranks" }, HIGH_TO_LOW.map(cell))),
    publicCards && part("landlordsCards", tiles(publicCards)),
    moves.length > 0 && part("playSoFar", html("div", { class: "move-list" }, played)),
  );
}

function ending() {
  const { mistakes, unreviewed } = found;
  const canReview = !onlyGame && unreviewed.length > 0;
  return {
    task: mistakes.length ? t("allCorrected", mistakes.length) : t(canReview ? "noMistakesYet" : "noMistakes"),
    actions: [
      mistakes.length > 0 && action("again", forget, { label: t("startAgain") }),
      onlyGame && action("otherGames", () => (location.hash = "puzzles?tab=mistakes"), { isPrimary: true }),
      canReview && action("findMore", () => requests.run(reviewMore, start), { label: t("findMore", unreviewed.length), isPrimary: true }),
    ],
  };
}
