// Stepping through a reviewed game. `doudizhu review --html` embeds this too.
import "doudizhu/review/strings.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { tiles } from "doudizhu/shared/cards.js";
import { movesTable, percent } from "doudizhu/shared/scores.js";
import { isFlagged, winGraph } from "doudizhu/review/graph.js";

const SEATS = ["landlord", "down", "up"];

/** Draws the review and returns a function that redraws it. Without a server, omit `tryAgain`. */
export function showReview(root, review, tryAgain) {
  let current = 0;
  let showsHindsight = false;

  function goTo(turn) {
    current = Math.max(0, Math.min(turn, review.turns.length - 1));
    keepingFocus(draw);
  }

  function draw() {
    const turn = review.turns[current];
    fill(
      root,
      html(
        "section",
        { class: "panel" },
        html("h2", {}, t("graph")),
        winGraph(review, current, goTo),
        controls(),
      ),
      html(
        "div",
        { class: "columns" },
        html("section", { class: "panel" }, hands(review, turn), verdict(turn, current), hindsight(turn)),
        html("section", { class: "panel" }, moveList(review, current, goTo)),
      ),
    );
  }

  function controls() {
    const flagged = review.turns.flatMap((turn, index) => (isFlagged(turn) ? [index] : []));
    const mistake = flagged.find((index) => index > current) ?? flagged[0];
    const button = (key, onclick, more) => html("button", { "data-key": key, onclick, ...more }, t(key));
    return html(
      "div",
      { class: "buttons" },
      button("previous", () => goTo(current - 1)),
      button("next", () => goTo(current + 1)),
      button("nextMistake", () => goTo(mistake), { class: "primary", disabled: !flagged.length }),
      tryAgain && button("tryAgain", () => tryAgain(current)),
    );
  }

  function hindsight(turn) {
    const wins = turn.hindsight?.winning_moves;
    return html(
      "details",
      { open: showsHindsight, ontoggle: (event) => (showsHindsight = event.target.open) },
      html("summary", { "data-key": "hindsight" }, t("hindsight")),
      html("p", {}, t(!wins ? "hindsightOpen" : wins.length ? "hindsightWins" : "hindsightLoses")),
      html("p", { class: "buttons" }, wins?.map(tiles)),
    );
  }

  document.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (step && root.offsetHeight && !event.target.closest("textarea, dialog")) goTo(current + step);
  };
  draw();
  return draw;
}

function hands(review, turn) {
  const row = (seat, index) =>
    html(
      "div",
      { class: seat === turn.seat ? "holding to-move" : "holding" },
      html("b", {}, t(seat), " ", html("span", { class: "small" }, review.agents[index])),
      tiles(turn.hands[index]),
    );
  return SEATS.map(row);
}

function verdict(turn, index) {
  return html(
    "div",
    { class: "verdict", "aria-live": "polite" },
    html(
      "h2",
      {},
      t("turnOf", index + 1, t(turn.seat)),
      tiles(turn.move),
      html("span", { class: `tag ${turn.grade}` }, t(turn.grade)),
    ),
    isFlagged(turn) &&
      html("p", {}, t("better", percent(turn.loss), percent(turn.loss_margin)), " ", tiles(turn.moves[0].move)),
    turn.moves && [movesTable(turn.moves, turn.move), html("p", { class: "small" }, t("aboutGrades"))],
  );
}

function moveList(review, current, goTo) {
  const head = (seat) => {
    const flagged = review.turns.filter((turn) => turn.seat === seat && isFlagged(turn));
    return html("b", {}, t(seat), html("div", { class: "small" }, t("mistakes", flagged.length)));
  };
  const cell = (turn, index) =>
    html(
      "button",
      { class: turn.grade, "aria-current": index === current && "step", "data-key": `turn${index}`, onclick: () => goTo(index) },
      tiles(turn.move),
      { mistake: "?", blunder: "??" }[turn.grade],
    );
  return html("div", { class: "move-list" }, SEATS.map(head), review.turns.map(cell));
}
