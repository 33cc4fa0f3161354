// The parts of a review that show turns: the verdict, the hands and the list of moves.
import { moveTiles, tiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { movesTable, percent } from "doudizhu/shared/scores.js";
import { SEATS } from "doudizhu/shared/seats.js";

export const isFlagged = (turn) => ["mistake", "blunder"].includes(turn.grade);

export function verdictOf({ turns, objective }, index, you) {
  const turn = turns[index];
  const seat = turn.seat === you ? t("withNote", t(turn.seat), t("you")) : t(turn.seat);
  return html(
    "div",
    { class: "verdict", "aria-live": "polite" },
    html("h2", {}, t("turnOf", index + 1, seat), moveTiles(turn.move), html("span", { class: `tag ${turn.grade}` }, t(turn.grade))),
    turn.moves && [comparison(turn), movesTable(turn.moves, { [turn.move]: "played" }), html("p", { class: "small" }, t(`order ${objective}`), " ", t("aboutGrades"))],
  );
}

function comparison(turn) {
  const against = (text) => html("p", {}, text, " ", moveTiles(turn.moves[0].move));
  if (isFlagged(turn)) return against(t("better", percent(turn.loss), percent(turn.loss_margin)));
  return turn.moves.find(({ move }) => move === turn.move).too_close && against(t("closeToBest"));
}

export function handsOf(review, turn, you) {
  const row = (seat, index) =>
    html(
      "div",
      { class: seat === turn.seat ? "holding to-move" : "holding" },
      html("b", {}, t(seat), " ", html("span", { class: "small" }, seat === you ? t("you") : levelName(review.agents[index] ?? ""))),
      tiles(turn.hands[index]),
    );
  return SEATS.map(row);
}

export function moveList(turns, current, goTo) {
  const head = (seat) => {
    const flagged = turns.filter((turn) => turn.seat === seat && isFlagged(turn));
    return html("b", {}, t(seat), html("div", { class: "small" }, t("mistakes", flagged.length)));
  };
  const cell = (turn, index) =>
    html(
      "button",
      { class: turn.grade, "aria-current": index === current && "step", "data-key": `turn${index}`, onclick: () => goTo(index) },
      moveTiles(turn.move),
      { mistake: "?", blunder: "??" }[turn.grade],
    );
  return html("div", { class: "move-list" }, SEATS.map(head), turns.map(cell));
}
