// The advice beside the board: asking for it, and its panels.
import { fetchJson } from "doudizhu/shared/api.js";
import { cardName, HIGH_TO_LOW, moveTiles, shortName, tiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { percent } from "doudizhu/shared/scores.js";
import { comparison, gradeTag, movesTable, reasonsFor, taskOf } from "doudizhu/shared/verdicts.js";

/** Stepping through a game must not start a search at every turn. */
const PAUSE_MS = 250;

/** `requests` tells whether it is busy or was refused, and `redraw` runs when that changes. */
export function adviser(redraw) {
  const requests = latestOnly(redraw);
  const answers = new Map();
  const keep = (game) => (advice) => answers.set(JSON.stringify(game), advice);
  const adviceFor = (game) => answers.get(JSON.stringify(game));

  async function afterPause(game, isWanted) {
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
    return isWanted() && fetchJson("board/advice", { game });
  }

  return {
    requests,
    adviceFor,

    /** For the seat to move at the end of `game`; with null, for nobody. */
    follow(game) {
      requests.cancel();
      if (game && !adviceFor(game)) requests.run((isWanted) => afterPause(game, isWanted), keep(game));
    },

    weigh: (game, move, notation) => requests.run(() => fetchJson("board/advice", { game, move, ...notation }), keep(game)),
  };
}

/** One line for the board itself, since on a phone the panels are below the screen. */
export function bestMove({ moves: [best] }) {
  return [t("boardBest"), " ", moveTiles(best.move), " ", html("span", { class: "small" }, t("winChance"), ` ${percent(best.win)}%`)];
}

export function advicePanels(advice, play) {
  const { moves, seat, weighed, objective, holdings } = advice;
  const panel = (title, ...children) => html("section", { class: "panel" }, html("h2", {}, t(title)), children);
  const note = (...keys) => html("p", { class: "small" }, keys.map((key) => t(key)).join(" "));
  const button = (move) => html("button", { "data-key": `try ${move}`, onclick: () => play(move) }, t("boardPlayIt"));
  return [
    panel(
      "bestMoves",
      html("p", {}, taskOf(advice)),
      weighed && verdict(weighed, moves),
      moves[1]?.too_close && html("p", {}, t("closeCall")),
      movesTable(moves, seat, { [weighed?.move]: "weighedMove" }, button),
      note(`order ${objective}`, "aboutMargins"),
    ),
    panel("holdings", holdings.map(holding), note("aboutHoldings")),
  ];
}

function verdict(weighed, moves) {
  return html("div", { class: "verdict" }, html("h2", {}, moveTiles(weighed.move), gradeTag(weighed)), reasonsFor(weighed.move, moves), comparison(weighed, moves));
}

function holding({ seat, cards_left, ranks, hands }) {
  const cell = (rank) => {
    const count = ranks[rank].reduce((sum, chance) => sum + chance);
    return html("span", { title: cardName(rank), vars: { share: count / 3 } }, html("b", {}, shortName(rank)), count ? count.toFixed(1) : "·");
  };
  const guess = ({ hand, chance }) => html("span", { class: "guess" }, tiles(hand), ` ${percent(chance)}%`);
  return html(
    "div",
    { class: "holding" },
    html("b", {}, t(seat), " ", html("span", { class: "small" }, t("cardsLeft", cards_left))),
    html("div", { class: "ranks" }, HIGH_TO_LOW.map(cell)),
    hands.length > 0 && html("div", { class: "buttons" }, html("span", { class: "small" }, t("likelyHands")), hands.map(guess)),
  );
}
