// The advice page.
import "doudizhu/advice/strings.js";
import { fetchJson } from "doudizhu/shared/api.js";
import { HIGH_TO_LOW, shortName, tiles } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { movesTable, percent } from "doudizhu/shared/scores.js";
import { t } from "doudizhu/shared/language.js";

// The cooperation example of the DeepRocket paper.
const EXAMPLE = {
  seat: "down",
  hand: "339TJ2",
  public: "33Q",
  moves: "0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;1,K;0,2;2,S;2,44;0,KK;2,22;2,89TJQK;2,QQ;0,AA;0,56789;1,789TJ",
};

const form = document.querySelector("#advice form");
let advice = null;

export function show() {}

export function redraw() {
  const panel = (title, ...children) => html("section", { class: "panel" }, html("h2", {}, t(title)), children);
  const note = (key) => html("p", { class: "small" }, t(key));
  fill(
    document.querySelector("#advice .output"),
    advice && [
      panel("bestMoves", movesTable(advice.moves), note("aboutMargins")),
      panel("holdings", advice.holdings.map(holding), note("aboutHoldings")),
    ],
  );
}

function holding({ seat, cards_left, ranks, hands }) {
  const cell = (rank) => {
    const count = ranks[rank].reduce((sum, chance) => sum + chance);
    return html("span", { vars: { share: count / 3 } }, html("b", {}, shortName(rank)), count ? count.toFixed(1) : "·");
  };
  return html(
    "div",
    { class: "holding" },
    html("b", {}, t(seat), " ", html("span", { class: "small" }, t("cardsLeft", cards_left))),
    html("div", { class: "ranks" }, HIGH_TO_LOW.map(cell)),
    html("div", { class: "buttons" }, hands.map(({ hand, chance }) => html("span", {}, tiles(hand), ` ${percent(chance)}%`))),
  );
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const problem = form.querySelector(".problem");
  problem.textContent = "";
  advice = await fetchJson("advise", Object.fromEntries(new FormData(form))).catch((refusal) => {
    problem.textContent = refusal.message;
  });
  redraw();
});

form.querySelector("#example").addEventListener("click", () => {
  for (const [name, value] of Object.entries(EXAMPLE)) form.elements[name].value = value;
});
