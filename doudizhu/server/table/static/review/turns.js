// The parts of a review that show turns: the verdict, the hands, the auction and the list of moves.
import { moveTiles, tiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { choiceName, choicesTable, comparison, gradeTag, isFlagged, movesTable, reasonsFor, taskOf } from "doudizhu/shared/verdicts.js";

const seatName = (seat, you) => (seat === you ? t("withNote", t(seat), t("you")) : t(seat));

export function verdictOf(turn, index, you) {
  return html(
    "div",
    { class: "verdict", "aria-live": "polite" },
    html("h2", {}, t("turnOf", index + 1, seatName(turn.seat, you)), moveTiles(turn.move), gradeTag(turn)),
    html("p", { class: "task" }, taskOf(turn)),
    isFlagged(turn) && reasonsFor(turn.move, turn.moves),
    turn.moves && comparison(turn, turn.moves),
  );
}

export function optionsOf({ objective }, turn) {
  const note = html("p", { class: "small" }, [`order ${objective}`, "aboutGrades", "aboutRanges"].map((key) => t(key)).join(" "));
  return turn.moves && [movesTable(turn.moves, turn.seat, { [turn.move]: "played" }), note];
}

export function handsOf(review, turn, you) {
  const row = (seat, index) =>
    html(
      "div",
      { class: seat === turn.seat ? "holding to-move" : "holding" },
      html("b", {}, t(seat), " ", html("span", { class: "small" }, seat === you ? t("you") : levelName(review.agents[index] ?? ""))),
      turn.hands[index] === null ? html("span", { class: "small" }, t("cardsLeft", turn.cards_left[index])) : tiles(turn.hands[index]),
    );
  return SEATS.map(row);
}

/** Each bid and double opens to show what the others were worth. `opened` holds the places of the open ones. */
export function auctionOf({ auction }, you, opened) {
  const item = (choice, place) => {
    const nameOf = (option) => choiceName(option, choice.auction, choice.after);
    const head = [html("span", {}, seatName(choice.seat, you)), html("b", {}, nameOf(choice))];
    const options = choice.bids ?? choice.doubles;
    if (!options) return html("p", { class: "spoken" }, head);
    const loss = isFlagged(choice) && html("p", {}, t("betterChoice", nameOf(options[0]), choice.loss.toFixed(1), choice.loss_margin.toFixed(1)));
    const ontoggle = (event) => (event.target.open ? opened.add(place) : opened.delete(place));
    return html(
      "details",
      { open: opened.has(place), ontoggle },
      html("summary", { class: "spoken", "data-key": `choice${place}` }, head, gradeTag(choice)),
      html("p", {}, tiles(choice.hand)),
      loss,
      choicesTable(options, nameOf),
    );
  };
  return html("div", { class: "auction-list" }, html("b", {}, t("reviewedAuction")), auction.map(item));
}

export function moveList({ turns, seats }, current, goTo) {
  const head = (seat) => {
    const flagged = turns.filter((turn) => turn.seat === seat && isFlagged(turn));
    return html("b", {}, t(seat), html("div", { class: "small" }, seats.includes(seat) ? t("mistakes", flagged.length) : t("unknown")));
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
