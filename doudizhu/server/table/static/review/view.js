// Stepping through a reviewed game. `doudizhu review --html` embeds this too.
import "doudizhu/review/strings.js";
import { winGraph } from "doudizhu/review/graph.js";
import { auctionOf, handsOf, moveList, optionsOf, verdictOf } from "doudizhu/review/turns.js";
import { moveTiles } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { sideOf } from "doudizhu/shared/seats.js";
import { isFlagged } from "doudizhu/shared/verdicts.js";

/**
 * Draws the review and returns a function that redraws it. `you` is the user's seat, if known.
 * It keeps the `turn` shown, and `whose` mistakes are stepped through, in `place`.
 * `moreActions` gives the buttons that need a server.
 */
export function showReview(root, { review, you }, place, moreActions) {
  const { turns } = review;
  let showsHindsight = false;
  const openChoices = new Set([...review.auction.keys()].filter((place) => isFlagged(review.auction[place]) && review.auction[place].seat === you));
  place.whose ??= you ?? "everyone";

  const mistakesOf = (whose) => [...turns.keys()].filter((index) => isFlagged(turns[index]) && [turns[index].seat, "everyone"].includes(whose));

  function goTo(turn) {
    place.turn = turn;
    redraw();
    root.querySelector(".verdict").scrollIntoView({ block: "nearest" });
  }

  /** Forwards for a `step` of 1 and backwards for -1, round the ends. */
  function goToMistake(step) {
    const mistakes = step > 0 ? mistakesOf(place.whose) : mistakesOf(place.whose).reverse();
    goTo(mistakes.find((index) => step * (index - place.turn) > 0) ?? mistakes[0] ?? place.turn);
  }

  function redraw() {
    place.turn = Math.max(0, Math.min(place.turn, turns.length - 1));
    const turn = turns[place.turn];
    const graph = review.landlord_win_chances.length > 0 && winGraph(review, place.turn, mistakesOf(place.whose), goTo);
    const actions = html("div", { class: "buttons" }, moreActions?.(place.turn, mistakesOf(you).length > 0));
    const panel = (...children) => html("section", { class: "panel" }, children);
    keepingFocus(() =>
      fill(
        root,
        panel(result(), graph, controls()),
        html(
          "div",
          { class: "columns" },
          panel(verdictOf(turn, place.turn, you), handsOf(review, turn, you), actions, optionsOf(review, turn), review.seats.length > 1 && hindsight(turn)),
          panel(review.auction.length > 0 && auctionOf(review, you, openChoices), moveList(review, place.turn, goTo)),
        ),
      ),
    );
  }

  function result() {
    const { winner, time } = review;
    const isWon = sideOf(you) === winner;
    const own = you && winner && html("span", { class: isWon ? "tag good" : "tag mistake" }, t(isWon ? "youWon" : "youLost"));
    return html("h2", { class: "buttons" }, t(`winner ${winner}`), own, html("time", { class: "small" }, time ? dateOf(time) : t("undatedGame")));
  }

  function controls() {
    const button = (key, onclick, label, more) => html("button", { "data-key": key, onclick, ...more }, label);
    const arrow = (key, step, sign) => button(key, () => goTo(place.turn + step), sign, { "aria-label": t(key), title: t(key) });
    const option = (whose) =>
      html("option", { value: whose, selected: whose === place.whose }, t("withNote", t(whose === you ? "you" : whose), mistakesOf(whose).length));
    const onchange = (event) => {
      place.whose = event.target.value;
      redraw();
    };
    return html(
      "div",
      { class: "buttons steps" },
      [arrow("previous", -1, "←"), arrow("next", 1, "→")],
      button("nextMistake", () => goToMistake(1), t("nextMistake"), { class: "primary", disabled: !mistakesOf(place.whose).length }),
      html("select", { "data-key": "whose", "aria-label": t("whoseMistakes"), title: t("whoseMistakes"), onchange }, ["everyone", ...review.seats].map(option)),
      html("span", { class: "small key-help" }, t("reviewKeys")),
    );
  }

  function hindsight(turn) {
    const wins = turn.hindsight?.winning_moves;
    return html(
      "details",
      { open: showsHindsight, ontoggle: (event) => (showsHindsight = event.target.open) },
      html("summary", { "data-key": "hindsight" }, t("hindsight")),
      html("p", {}, t(!wins ? "hindsightOpen" : wins.length ? "hindsightWins" : "hindsightLoses")),
      html("p", { class: "buttons" }, wins?.map(moveTiles)),
    );
  }

  document.onkeydown = (event) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || !root.offsetHeight || event.altKey || event.metaKey || event.target.closest("textarea, select, dialog")) return;
    if (event.shiftKey) goToMistake(step);
    else goTo(place.turn + step);
  };
  redraw();
  return redraw;
}
