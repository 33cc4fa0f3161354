// The page that teaches the game. Its text is in page.html, and this draws its pictures.
import "doudizhu/learn/strings.js";
import { cardFace, cardRow, HIGH_TO_LOW } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { goTo } from "doudizhu/shared/pages.js";
import { EASIEST } from "doudizhu/table/setup.js";

/** For each category, a move and one that beats it. */
const COMBINATIONS = {
  solo: ["K", "2"],
  pair: ["55", "99"],
  trio: ["777", "QQQ"],
  trio_with_solo: ["666A", "8883"],
  trio_with_pair: ["444KK", "99955"],
  solo_chain: ["34567", "TJQKA"],
  pair_chain: ["445566", "8899TT"],
  trio_chain: ["333444", "JJJQQQ"],
  plane_with_solos: ["5556669K", "77788834"],
  plane_with_pairs: ["33344499JJ", "6667774455"],
  four_with_solos: ["55559J", "888834"],
  four_with_pairs: ["444499JJ", "77773355"],
  bomb: ["3333", "TTTT"],
  rocket: ["2222", "SB"],
};

const ROUND = [["landlord", "55"], ["down", "99"], ["up", "pass"], ["landlord", "KK"], ["down", "pass"], ["up", "pass"]];

const $ = (selector) => document.querySelector(`#learn ${selector}`);

/** The suits are mixed, to show that they do not matter. */
const suited = (letters) => [...letters].map((rank, index) => ("SB".includes(rank) ? rank : rank + "shcd"[index % 4]));

const picture = (move) => html("span", { "data-move": move }, cardRow(suited(move)));

export function show() {
  scrollTo(0, 0);
  redraw();
}

export function redraw() {
  const end = (key) => html("span", { class: "small" }, t(key));
  fill($("#card-order"), end("learn lowest"), suited([...HIGH_TO_LOW].reverse()).map(cardFace), end("learn highest"));
  fill($("#example-round"), ROUND.map(turn));
  fill($("#combinations"), Object.entries(COMBINATIONS).map(combination));
}

function turn([seat, move], index) {
  const played = move === "pass" ? html("span", { class: "tag" }, t("pass")) : picture(move);
  return html("li", {}, html("b", {}, t(seat)), played, html("span", { class: "small" }, t(`learn turn ${index + 1}`)));
}

function combination([category, [lower, higher]]) {
  return html(
    "li",
    { "data-category": category },
    html("h3", {}, t(`learn ${category}`)),
    html("p", { class: "small" }, t(`learn about ${category}`)),
    html("div", { class: "versus" }, picture(higher), html("span", { class: "small" }, t("learn beats")), picture(lower)),
  );
}

$("#first-game").addEventListener("click", () => goTo("table", { start: EASIEST }));
