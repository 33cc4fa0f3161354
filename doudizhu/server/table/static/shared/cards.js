// Drawing cards. A card is a rank and a suit, like "Th"; a joker; or a bare rank.
import { html, svg } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";

const PIPS = {
  h: "M50 92C22 68 4 52 4 31 4 16 15 7 28 7c10 0 18 6 22 15C54 13 62 7 72 7c13 0 24 9 24 24 0 21-18 37-46 61z",
  d: "M50 2Q66 28 88 50 66 72 50 98 34 72 12 50 34 28 50 2z",
  s: "M50 3C30 26 6 40 6 59c0 12 9 20 20 20 8 0 15-4 19-10-1 12-5 20-13 27h36c-8-7-12-15-13-27 4 6 11 10 19 10 11 0 20-8 20-20C94 40 70 26 50 3z",
  c: "M50 4a21 21 0 0 0-15 36 21 21 0 1 0 11 28c-1 13-5 21-14 28h36c-9-7-13-15-14-28a21 21 0 1 0 11-28A21 21 0 0 0 50 4z",
  joker: "M50 6 63 44 94 22 82 76H18L6 22l31 22zM18 82h64v10H18z",
};

export const HIGH_TO_LOW = [..."BS2AKQJT9876543"];

function rankName(rank) {
  return rank === "T" ? "10" : rank;
}

export function shortName(rank) {
  return { S: "☆", B: "★" }[rank] ?? rankName(rank);
}

export function cardName([rank, suit]) {
  if ("SB".includes(rank)) return t(rank);
  return suit ? t(suit, rankName(rank)) : rankName(rank);
}

function pip(shape, x, y, size) {
  return svg("path", { d: PIPS[shape], transform: `translate(${x} ${y}) scale(${size / 100})` });
}

export function cardFace(card) {
  const [rank, suit] = card;
  const isRed = rank === "B" || suit === "h" || suit === "d";
  const marks = "SB".includes(rank)
    ? [
        [..."JOKER"].map((letter, row) => svg("text", { x: 17, y: 26 + 22 * row, class: "joker" }, letter)),
        pip("joker", 48, 88, 45),
      ]
    : [
        svg("text", { x: 19, y: 35, ...(rank === "T" && { textLength: 30, lengthAdjust: "spacingAndGlyphs" }) }, rankName(rank)),
        suit && [pip(suit, 7, 43, 24), pip(suit, 48, 88, 45)],
      ];
  return svg(
    "svg",
    { viewBox: "0 0 100 140", class: isRed ? "card red" : "card", role: "img", "aria-label": cardName(card) },
    svg("rect", { x: 1, y: 1, width: 98, height: 138, rx: 9 }),
    marks,
  );
}

export function cardBack(...children) {
  return html("span", { class: "card back" }, ...children);
}

export function cardRow(cards) {
  return html("span", { class: "cards", vars: { count: cards.length } }, cards.map(cardFace));
}

/** Cards without suits, written like "33TK" or "pass", as small tiles. */
export function tiles(letters) {
  if (letters === "pass") return html("span", { class: "tiles" }, t("pass"));
  const tile = (rank) => html("span", { class: `tile rank-${rank}`, title: cardName(rank) }, shortName(rank));
  return html("span", { class: "tiles" }, [...letters].reverse().map(tile));
}

/** Like `tiles`, with the kickers last. A main group's ranks are the most numerous. */
export function moveTiles(letters) {
  if (letters === "pass") return tiles(letters);
  const count = (rank) => letters.split(rank).length;
  return tiles([...letters].sort((a, b) => count(a) - count(b)).join(""));
}
