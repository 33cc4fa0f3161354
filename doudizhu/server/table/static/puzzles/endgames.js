// An endgame puzzle, played out against the server's perfect defence.
import { action, drawBoard, focusAction, isShown, moveActions, promptFor, selectMove } from "doudizhu/puzzles/board.js";
import { fetchJson } from "doudizhu/shared/api.js";
import { moveTiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { replaceFragment } from "doudizhu/shared/pages.js";
import { SEATS, sideOf } from "doudizhu/shared/seats.js";
import { keepDraft, stored } from "doudizhu/shared/stored.js";

const choice = document.querySelector("#puzzle-choice");

/** `steps` are the server's answers: one for each turn of yours, and one for the end. */
const game = stored("endgame", { puzzle: null, steps: [], isHelped: false });
const requests = latestOnly(redraw);
let showsHint = false;

/** A link's parameters are those of a puzzle. */
export function show(link) {
  replaceFragment("puzzles"); // so that a reload resumes a linked puzzle instead of restarting it
  selectMove("pass");
  if (link.hands) requests.run(() => fetchStart(link), begin);
  else if (!game.puzzle && !requests.isBusy) newPuzzle();
  else redraw();
}

export async function fetchStart(puzzle) {
  return { puzzle, steps: [await fetchJson("puzzles/play", { ...puzzle, moves: [] })] };
}

export function begin({ puzzle, steps }) {
  Object.assign(game, { puzzle, isHelped: false });
  goToSteps(steps);
}

export function redraw() {
  choice.elements.grade.ariaLabel = t("difficulty");
  choice.elements.opponents.ariaLabel = t("opponents");
  if (isShown("endgames")) drawBoard(game.puzzle ? scene(game.steps[0], game.steps.at(-1)) : {}, requests);
}

function newPuzzle() {
  const wanted = Object.fromEntries(new FormData(choice));
  requests.run(async () => fetchStart(await fetchJson("puzzles/new", wanted)), begin);
}

function goToSteps(steps) {
  requests.cancel();
  game.steps = steps;
  showsHint = false;
  selectMove("pass");
  redraw();
}

function play(move) {
  const { puzzle, steps } = game;
  const moves = [...steps.at(-1).moves, move];
  requests.run(() => fetchJson("puzzles/play", { ...puzzle, moves }), (step) => goToSteps([...steps, step]));
}

function takeBack(stepsKept) {
  game.isHelped = true;
  goToSteps(game.steps.slice(0, stepsKept));
}

/** The focus goes to the button that follows the hint, so that Enter does. */
function showHint() {
  const { hint } = game.steps.at(-1);
  requests.cancel();
  game.isHelped = showsHint = true;
  redraw();
  if (!hint) return;
  selectMove(hint);
  focusAction(hint === "pass" ? "pass" : "play");
}

function scene(first, step) {
  const count = step.hands.length;
  const you = SEATS.indexOf(step.you);
  // Your last move and the replies to it. Before your first, there may be a move to beat.
  const round = step.moves.slice(game.steps.at(-2)?.moves.length);
  const other = (distance) => {
    const index = (you + distance) % count;
    const name = t(count === 2 && index ? "peasant" : SEATS[index]);
    const isPartner = sideOf(SEATS[index]) === sideOf(step.you);
    const move = round[distance] ?? (step === first && step.played_by === SEATS[index] && step.to_beat);
    return { name: isPartner ? t("ownSide", name) : name, cards: step.hands[index], cardsLeft: step.hands[index].length, move };
  };
  return {
    task: taskOf(first),
    others: (count === 2 ? [1] : [1, 2]).map(other),
    ownMove: round[0],
    cards: step.hands[you],
    ...(step.winner ? ending(step) : turn(step)),
  };
}

function taskOf({ you, hands, hint, grade, banned }) {
  const tag = (text) => html("span", { class: "tag" }, text);
  return [
    t(hint ? "moveAndWin" : "noWinAtAll", t(hands.length === 2 && you !== "landlord" ? "peasant" : you)),
    grade && tag(t(`grade ${grade}`)),
    banned.map((category) => tag(t("banned", t(`category ${category}`)))),
    html("a", { href: `#puzzles?${new URLSearchParams(game.puzzle)}`, target: "_blank" }, t("puzzleLink")),
  ];
}

function turn({ hint, to_beat, can_play }) {
  const prompt = can_play ? promptFor(to_beat) : t("cannotBeat");
  return {
    notice: !showsHint ? prompt : hint ? [t("hintIs"), moveTiles(hint)] : t("noWinLeft"),
    actions: [
      action("undo", () => takeBack(-1), { enabled: game.steps.length > 1 }),
      action("hint", showHint),
      moveActions(play, { canPass: Boolean(to_beat), canPlay: can_play }),
    ],
  };
}

function ending({ winner, you, moves }) {
  const isWon = winner === sideOf(you);
  const lastWon = isWon ? -1 : game.steps.findLastIndex((step) => step.hint);
  const again = action("again", () => takeBack(1), { label: t("startAgain") });
  if (lastWon < 0) {
    const notice = t(!isWon ? "defenceWins" : game.isHelped ? "solvedWithHelp" : "solved");
    return { notice, actions: [again, action("newPuzzle", newPuzzle, { isPrimary: true })] };
  }
  return {
    notice: [t("winSlipped", lastWon + 1), moveTiles(moves[game.steps[lastWon].moves.length])],
    actions: [again, action("backToSlip", () => takeBack(lastWon + 1), { isPrimary: true })],
  };
}

keepDraft(choice, "puzzleChoice");
choice.addEventListener("submit", (event) => {
  event.preventDefault();
  document.activeElement.blur(); // so that the keys play cards
  newPuzzle();
});
