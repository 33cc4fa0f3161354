// The win-chance graph of a review.
import { html, svg } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";

/** The turns in `marked` get a dot. */
export function winGraph(review, current, marked, goTo) {
  const chances = review.landlord_win_chances;
  const caption = t(review.seats.length > 1 ? "graph" : "ownGraph");
  const last = chances.length - 1;
  const line = chances.map((chance, turn) => `${turn},${1 - chance}`).join(" ");
  const pick = (event) => {
    const { left, width } = event.currentTarget.getBoundingClientRect();
    goTo(Math.floor(((event.clientX - left) / width) * last));
  };
  const dot = (turn, index) =>
    marked.includes(index) &&
    html("i", { class: turn.grade, vars: { x: (index + 0.5) / last, y: (chances[index] + chances[index + 1]) / 2 } });
  const graph = html(
    "div",
    { class: "graph", role: "img", "aria-label": caption, onclick: pick },
    svg(
      "svg",
      { viewBox: `0 0 ${last} 1`, preserveAspectRatio: "none" },
      svg("polygon", { points: `0,1 ${line} ${last},1` }),
      svg("rect", { x: current, width: 1, height: 1 }),
      svg("line", { x2: last, y1: 0.5, y2: 0.5 }),
      svg("polyline", { points: line }),
    ),
    review.turns.map(dot),
    html("span", {}, "100%"),
    html("span", {}, "0%"),
  );
  return html("figure", {}, html("figcaption", { class: "small" }, caption), graph);
}
