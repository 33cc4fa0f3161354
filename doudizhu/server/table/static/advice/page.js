// The advice page.
import "doudizhu/advice/strings.js";
import { fetchJson } from "doudizhu/shared/api.js";
import { cardName, HIGH_TO_LOW, shortName, tiles } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { movesTable, percent } from "doudizhu/shared/scores.js";
import { t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { addNotationFields, revealNotation } from "doudizhu/shared/notation.js";
import { keepDraft, stored } from "doudizhu/shared/stored.js";

// The cooperation example of the DeepRocket paper.
const EXAMPLE = {
  seat: "down",
  hand: "339TJ2",
  public: "33Q",
  moves: "0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;1,K;0,2;2,S;2,44;0,KK;2,22;2,89TJQK;2,QQ;0,AA;0,56789;1,789TJ",
  bids_text: "",
  doubles_text: "",
  jokers: "",
  numbers: "",
};

const $ = (selector) => document.querySelector(`#advice ${selector}`);

addNotationFields($("form"));
const fillIn = keepDraft($("form"), "adviceDraft");
const shown = stored("advice", { position: null, advice: null });
const requests = latestOnly(redraw);

const typedPosition = () => Object.fromEntries(new FormData($("form")));

export function show() {
  redraw();
}

export function redraw() {
  $(".busy").textContent = requests.isBusy ? t("thinking") : "";
  $("form .problem").textContent = requests.refusal?.message ?? "";
  revealNotation($("form"), requests.refusal);
  fill($(".output"), shown.advice && panels(shown.advice));
}

function panels({ moves, objective, holdings, position, to_beat }) {
  const panel = (title, ...children) => html("section", { class: "panel" }, html("h2", {}, t(title)), children);
  const note = (...keys) => html("p", { class: "small" }, keys.map((key) => t(key)).join(" "));
  const isOutdated = JSON.stringify(shown.position) !== JSON.stringify(typedPosition());
  return [
    panel(
      "bestMoves",
      isOutdated && html("p", { class: "problem" }, t("outdated")),
      position && understood(position.hand, to_beat),
      moves[1]?.too_close && html("p", {}, t("closeCall")),
      movesTable(moves),
      note(`order ${objective}`, "aboutMargins"),
    ),
    panel("holdings", holdings.map(holding), note("aboutHoldings")),
  ];
}

function understood(hand, toBeat) {
  return html("p", { class: "understood small" }, t("readAs"), " ", tiles(hand), " ", toBeat ? [t("readToBeat"), " ", tiles(toBeat)] : t("readLead"));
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

$("form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const position = typedPosition();
  shown.advice = null;
  await requests.run(
    () => fetchJson("advise", position),
    (advice) => Object.assign(shown, { position, advice }),
  );
  ($(".output .panel") ?? $("form .problem")).scrollIntoView({ block: "nearest" });
});

$("form").addEventListener("input", redraw);
$("#example").addEventListener("click", () => {
  fillIn(EXAMPLE);
  redraw();
});
