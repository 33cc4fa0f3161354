// The board: whose turn it is, entering the next move, and stepping through the game.
import { advicePanels, adviser, bestMove } from "doudizhu/advice/answer.js";
import { cardField, drawKeypad, spelled, without } from "doudizhu/advice/keypad.js";
import * as line from "doudizhu/advice/line.js";
import { notation as typedNotation } from "doudizhu/advice/start.js";
import { moveTiles, tiles } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { taskOf } from "doudizhu/shared/verdicts.js";

/** `edit` goes back to the form with this game, and `clear` with none. */
export const handlers = { edit: null, clear: null };

const root = document.querySelector("#advice .game");
const $ = (selector) => root.querySelector(selector);

const notation = () => (line.isReviewed() ? {} : typedNotation());
const entry = cardField($("[name=move]"), notation, redraw);
const advice = adviser(redraw);
/** What was entered and is still to be done, in order. */
let waiting = [];
let refusal = null;

const isKnown = ({ hands, seat }) => hands[SEATS.indexOf(seat)] !== null;
const hasKeyboard = () => matchMedia("(pointer: fine)").matches;

export function arrive() {
  refusal = null;
  entry.set("");
  moved();
  if (hasKeyboard()) entry.input.focus({ preventScroll: true });
}

export function redraw() {
  const position = line.position();
  if (!position) return;
  const shown = advice.adviceFor(line.gameSoFar());
  keepingFocus(() => {
    fill($(".position"), lineNotice(), html("div", { class: "seats" }, SEATS.map(seatBox)), hands(position), status(position, shown));
    fill($(".record"), record());
    fill($(".answer"), shown ? advicePanels(shown, playAdvised) : placeholder(position));
  });
  drawKeypad($(".keypad"), entry, position.winner ? "" : without(position.playable, entry.letters ?? ""));
  const isOpen = !position.winner;
  const enabled = { undo: line.turn() > 0, pass: isOpen && position.to_beat, play: isOpen, weigh: isOpen && isKnown(position) };
  for (const [key, isEnabled] of Object.entries(enabled)) $(`.entry [data-key=${key}]`).disabled = !isEnabled;
  entry.input.placeholder = entry.input.ariaLabel = isOpen ? t("boardMoveOf", t(`short ${position.seat}`)) : t("boardOver");
  $(".entry .problem").textContent = (refusal ?? advice.requests.refusal)?.message ?? "";
}

function lineNotice() {
  const back = !line.isMain() && button("boardBackToGame", () => act(line.backToGame));
  const keep = !line.isMain() && !line.isReviewed() && button("boardKeepLine", () => act(line.keepLine));
  const review = line.isReviewed() && html("a", { href: `#review?turn=${Math.min(line.turn(), line.sharedTurns()) + 1}` }, t("boardToReview"));
  const latest = line.isMain() && !line.isReviewed() && line.turn() < line.moves().length && button("boardToLatest", () => act(line.backToGame));
  const text = back ? t("boardOtherLine") : latest && t("boardEarlierTurn");
  return (text || review) && html("div", { class: "buttons line-notice" }, text && html("span", {}, text), back, keep, latest, review);
}

function seatBox(seat, index) {
  const { hands, cards_left, seat: mover, winner } = line.position();
  const isYours = hands[index] !== null && hands.includes(null);
  const isToMove = seat === mover && !winner;
  const last = line.gameSoFar().moves.findLast((_, turn) => turn % SEATS.length === index);
  return html(
    "div",
    { class: isToMove ? "seat-box to-move" : "seat-box" },
    html("b", {}, t(`short ${seat}`)),
    html("span", { class: "small" }, isYours && `${t("you")} · `, t("boardLeft", cards_left[index])),
    html("span", { class: "last" }, isToMove ? t("boardToMove") : last && moveTiles(last)),
  );
}

function hands({ hands }) {
  const label = (index) => (hands.includes(null) ? t("yourHand") : t(`short ${SEATS[index]}`));
  return hands.map((hand, index) => hand && html("p", { class: "held" }, html("span", { class: "small" }, label(index)), tiles(hand)));
}

function status(position, shown) {
  const { seat, winner } = position;
  const task = winner ? html("b", {}, t(`winner ${winner}`)) : [html("b", {}, t(seat)), " · ", taskOf(position)];
  const best = advice.requests.isBusy ? html("span", { class: "busy" }, t("thinking")) : shown && bestMove(shown);
  const retry = !best && advice.requests.refusal && button("retry", () => act(() => {}));
  return [html("p", { class: "status", role: "status" }, task), html("p", { class: "best-move" }, best, retry)];
}

function placeholder(position) {
  const text = position.winner ? "boardAboutEnd" : isKnown(position) ? null : "boardAboutOthers";
  return text && html("section", { class: "panel" }, html("p", {}, t(text)));
}

function record() {
  const [moves, turn, shared] = [line.moves(), line.turn(), line.sharedTurns()];
  const arrow = (key, step, sign, isEnabled) => html("button", { "data-key": key, "aria-label": t(key), title: t(key), disabled: !isEnabled, onclick: () => stepBy(step) }, sign);
  const cell = (move, index) => {
    const onclick = () => act(() => line.goTo(index + 1));
    return html("button", { class: index >= shared && "tried", "aria-current": index + 1 === turn && "step", "data-key": `turn${index}`, onclick }, moveTiles(move));
  };
  const review = html("a", { href: `#review?${new URLSearchParams({ board: JSON.stringify({ ...line.mainGame(), moves }) })}` }, t("reviewIt"));
  return [
    html("div", { class: "buttons" }, arrow("previous", -1, "←", turn > 0), arrow("next", 1, "→", turn < moves.length), moves.length > 0 && !line.isReviewed() && review),
    moves.length > 0 && html("div", { class: "move-list" }, SEATS.map((seat) => html("b", {}, t(`short ${seat}`))), moves.map(cell)),
    html("p", { class: "small key-help" }, t("boardKeys")),
    !line.isReviewed() && html("div", { class: "buttons" }, button("boardEdit", handlers.edit), button("boardClear", handlers.clear)),
  ];
}

function button(key, onclick) {
  return html("button", { "data-key": key, onclick }, t(key));
}

/** Steps run in the order given. A refusal drops those behind it, which would go to the wrong seat. */
async function act(step) {
  if (waiting.push(step) > 1) return;
  refusal = null;
  try {
    for (; waiting.length; waiting.shift()) {
      await waiting[0]();
      moved();
    }
  } catch (error) {
    [waiting, refusal] = [[], error];
    redraw();
    $(".entry .problem").scrollIntoView({ block: "nearest" });
  }
}

function moved() {
  const position = line.position();
  advice.follow(position && !position.winner && isKnown(position) ? line.gameSoFar() : null);
  redraw();
}

function stepBy(step) {
  act(() => line.goTo(line.turn() + step));
}

/** The field is free at once for the next move, and gets this one back if it is refused. */
function play(move) {
  const typed = entry.input.value;
  entry.set("");
  act(async () => {
    try {
      await line.play(move, notation());
    } catch (error) {
      entry.input.value = typed;
      entry.read();
      throw error;
    }
  });
}

function playAdvised(move) {
  play(move === "pass" ? move : spelled(move));
  $(".board").scrollIntoView({ block: "nearest" });
}

function withCards(work) {
  if (entry.input.value.trim()) return work(entry.input.value);
  refusal = {
    get message() {
      return t("boardEnterCards");
    },
  };
  redraw();
}

async function weigh(move) {
  refusal = null;
  await advice.weigh(line.gameSoFar(), move, notation());
  if (!advice.requests.refusal) $(".verdict")?.scrollIntoView({ block: "nearest" });
}

$(".entry").addEventListener("submit", (event) => {
  event.preventDefault();
  withCards(play);
});
$("[data-key=pass]").addEventListener("click", () => play("pass"));
$("[data-key=undo]").addEventListener("click", () => act(() => line.turn() > 0 && line.undo()));
$("[data-key=weigh]").addEventListener("click", () => (line.position().to_beat && !entry.input.value.trim() ? weigh("pass") : withCards(weigh)));

window.addEventListener("keydown", (event) => {
  if (!root.offsetHeight || event.altKey || event.target.closest("dialog")) return;
  const isTyping = event.target === entry.input && entry.input.value !== "";
  const hasModifier = event.ctrlKey || event.metaKey;
  const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (isTyping) return;
  if (step && !hasModifier) stepBy(step);
  else if (event.key === "z" && hasModifier) $("[data-key=undo]").click();
  else {
    if (/^\w$/.test(event.key) && !hasModifier) entry.input.focus();
    return;
  }
  event.preventDefault();
});
