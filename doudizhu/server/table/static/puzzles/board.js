// The board on which both endgames and mistakes are played.
import { moveTiles, tiles } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { handOf } from "doudizhu/shared/hand.js";
import { onHandKey } from "doudizhu/shared/keys.js";
import { t } from "doudizhu/shared/language.js";

const $ = (selector) => document.querySelector(`#board ${selector}`);

const hand = handOf($(".hand"));

/** Puzzles have only ranks, but a hand tells its cards apart by their suits. */
const withSuits = (letters) =>
  [...letters].map((rank, index) => ("SB".includes(rank) ? rank : rank + "shcd"[index - letters.indexOf(rank)])).reverse();

export const isShown = (tab) => document.querySelector("#puzzles").dataset.shown === tab;

export const selectMove = (move) => hand.select(move === "pass" ? [] : withSuits(move));

export const onBoardKey = (event) => onHandKey(event, hand, $(".actions"));

/** Not at once, since a key that presses a button drops the focus afterwards. */
export function focusAction(key) {
  queueMicrotask(() => $(`.actions [data-key="${key}"]`).focus());
}

/** Ignores the second click of a double click: by then another button may be in the same place. */
export function action(key, act, { label = t(key), enabled = true, isPrimary = false } = {}) {
  const onclick = (event) => event.detail < 2 && act();
  return html("button", { "data-key": key, class: isPrimary && "primary", disabled: !enabled, onclick }, label);
}

export const promptFor = (toBeat) => (toBeat ? [t("toBeat"), moveTiles(toBeat)] : t("yourLead"));

/** `play` gets the selected ranks, or "pass". */
export function moveActions(play, { canPass, canPlay = true }) {
  const playSelection = () => {
    const move = hand.selection().map(([rank]) => rank).reverse().join("");
    if (move) play(move);
    else fill($(".notice"), t("selectFirst"));
  };
  return [
    action("pass", () => play("pass"), { enabled: canPass, isPrimary: !canPlay }),
    action("play", playSelection, { enabled: canPlay, isPrimary: true }),
  ];
}

/**
 * `others` are the other seats in the order of play, each with a `name`, its `cardsLeft`, its `cards` if
 * they are open, and its last `move`. While `requests` has something to say, that replaces `notice`.
 */
export function drawBoard({ task, others = [], ownMove, notice, actions, cards = "", below }, requests) {
  const seat = (other) =>
    html(
      "div",
      { class: "other" },
      html("b", {}, other.name, " ", html("small", {}, t("cardsLeft", other.cardsLeft))),
      other.cards && tiles(other.cards),
      html("div", { class: "reply" }, other.move && [html("small", {}, t("lastMove")), moveTiles(other.move)]),
    );
  const { isBusy, refusal } = requests;
  keepingFocus(() => {
    fill($(".task"), task);
    fill($(".others"), others.map(seat).reverse()); // the next player sits on the right, as at the table
    fill($(".own-move"), ownMove && [html("small", {}, t("you")), moveTiles(ownMove)]);
    fill($(".notice"), isBusy ? html("span", { class: "busy" }, t("thinking")) : (refusal?.message ?? notice));
    fill($(".actions"), actions);
    fill($(".output"), below);
  });
  $(".notice").classList.toggle("refused", Boolean(refusal));
  $(".hand").ariaLabel = t("yourHand");
  hand.show(withSuits(cards));
}
