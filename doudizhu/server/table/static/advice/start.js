// The form before the board: the dealt hand, the seat, and the auction with its advice.
import { cardField, DECK, drawKeypad, spelled, without } from "doudizhu/advice/keypad.js";
import { fetchJson } from "doudizhu/shared/api.js";
import { HIGH_TO_LOW, tiles } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { addNotationFields, notationIn, revealNotation } from "doudizhu/shared/notation.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { stored } from "doudizhu/shared/stored.js";
import { choiceName, choicesTable } from "doudizhu/shared/verdicts.js";

// The cooperation example of the DeepRocket paper.
const EXAMPLE = {
  seat: "down",
  hand: "3 3 5 5 6 7 8 9 9 10 10 J J K A A 2",
  public: "3 3 Q",
  moves: "0,33;1,55;2,66;0,77;1,AA;1,6;2,T;0,J;1,K;0,2;2,S;2,44;0,KK;2,22;2,89TJQK;2,QQ;0,AA;0,56789;1,789TJ;0,pass",
};
const BLANK = { hand: "", public: "", seat: "landlord", bids: "", moves: "", doubled: [] };
const BID_WORDS = { points: ["pass", "1", "2", "3"], rob: ["pass", "call", "rob"] };
const MOST_CARDS = { hand: 20, public: 3 };

/** `started` gets the server's first line, `back` leaves the form, and `redraw` draws the page. */
export const handlers = { started: null, back: null, redraw: null };

const form = document.querySelector("#advice .start");
const $ = (selector) => form.querySelector(selector);
addNotationFields(form);

const draft = stored("boardStart", { ...BLANK, auction: "points", jokers: "", numbers: "" }, localStorage);
const [starts, questions] = [0, 1].map(() => latestOnly(() => handlers.redraw()));
const cards = Object.fromEntries(["hand", "public"].map((name) => [name, cardField(form.elements[name], notation, changed)]));
/** The field that the keypad writes into. */
let active = cards.hand;
let answer = null;

export function notation() {
  return notationIn(form);
}

export function redraw({ canGoBack }) {
  const { name } = active.input;
  const letters = active.letters ?? "";
  const other = active === cards.hand ? cards.public : cards.hand;
  const taken = draft.seat === "landlord" ? "" : (other.letters ?? ""); // a landlord's hand may hold the public cards
  drawKeypad($(".keypad"), active, letters.length < MOST_CARDS[name] ? without(DECK, taken + letters) : "");
  for (const field of Object.values(cards)) {
    field.input.classList.toggle("active", field === active);
    field.input.labels[0].querySelector(".count").textContent = field.letters ? t("boardCount", field.letters.length) : "";
  }
  fill($(".picked"), tiles([...letters].sort((a, b) => HIGH_TO_LOW.indexOf(b) - HIGH_TO_LOW.indexOf(a)).join("")));
  keepingFocus(() => fill($(".bid-keys"), BID_WORDS[draft.auction].map(bidKey), bidKey(null)));
  fill($(".choice"), choices());
  $("[data-key=back]").hidden = !canGoBack;
  $("[data-key=example]").hidden = canGoBack;
  $(".buttons > .busy").textContent = starts.isBusy ? t("thinking") : "";
  $(":scope > .problem").textContent = starts.refusal?.message ?? "";
  revealNotation(form, starts.refusal ?? questions.refusal);
}

export function clear() {
  active = cards.hand;
  fillIn(BLANK);
}

/** So that a hand can be corrected in the middle of a game. */
export function keepMoves(moves) {
  const written = (move, turn) => `${t(SEATS[turn % SEATS.length])}: ${move === "pass" ? t("pass") : spelled(move)}`;
  fillIn({ moves: moves.map(written).join("\n") });
}

function bidKey(word) {
  const text = word && (Number(word) ? t("boardPoints", word) : t(`choice ${word}`));
  const onclick = () => {
    const bids = draft.bids.split(/[\s,，]+/).filter(Boolean);
    fillIn({ bids: (word ? [...bids, text] : bids.slice(0, -1)).join(", ") });
  };
  return html("button", { type: "button", "data-key": `bid ${word}`, "aria-label": !word && t("boardEraseBid"), onclick }, text ?? "⌫");
}

function choices() {
  if (questions.isBusy) return html("p", { class: "busy" }, t("thinking"));
  if (questions.refusal) return html("p", { class: "problem" }, questions.refusal.message);
  if (!answer) return null;
  const { position, bids, doubles } = answer;
  const table = choicesTable(bids ?? doubles, (choice) => choiceName(choice, position.auction, position.bids));
  return [table, html("p", { class: "small" }, t("boardAboutChoices"))];
}

function typed() {
  const { hand, seat, auction, bids, moves, doubled } = draft;
  const hasDoubling = doubled.length > 0 || (auction === "rob" && bids.trim());
  const doubles = hasDoubling ? SEATS.map((one) => Number(doubled.includes(one))).join() : "";
  return { hand, seat, public: draft.public, auction, bids, doubles, moves, ...notation() };
}

/** An answer about the auction is for the fields as they were. */
function changed() {
  const fields = new FormData(form);
  const next = { ...Object.fromEntries(fields), doubled: fields.getAll("doubled") };
  if (Object.entries(next).some(([name, value]) => String(value) !== String(draft[name]))) {
    answer = null;
    questions.cancel();
    starts.cancel();
  }
  Object.assign(draft, next);
  handlers.redraw?.();
}

function fillIn({ doubled, ...fields }) {
  for (const [name, value] of Object.entries(fields)) form.elements[name].value = value;
  if (doubled) for (const box of form.elements.doubled) box.checked = doubled.includes(box.value);
  for (const [name, field] of Object.entries(cards)) {
    if (fields[name]) field.read();
    else if (name in fields) field.letters = "";
  }
  $(".auction").open ||= Boolean(fields.bids);
  $(".earlier").open ||= Boolean(fields.moves);
  changed();
}

async function begin() {
  await starts.run(() => fetchJson("board/start", typed()), handlers.started);
  if (starts.refusal) $(":scope > .problem").scrollIntoView({ block: "nearest" });
}

async function askAbout(choice) {
  await questions.run(() => fetchJson(`board/${choice}`, typed()), (advice) => (answer = advice));
  $(".choice").scrollIntoView({ block: "nearest" });
}

fillIn({ ...draft });
form.addEventListener("input", changed);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  begin();
});
for (const field of Object.values(cards)) {
  field.input.addEventListener("focus", () => {
    active = field;
    handlers.redraw();
  });
}
for (const choice of ["bid", "double"]) $(`[data-key=${choice}]`).addEventListener("click", () => askAbout(choice));
$("[data-key=back]").addEventListener("click", () => handlers.back());
$("[data-key=example]").addEventListener("click", () => {
  fillIn({ ...BLANK, ...EXAMPLE, jokers: "", numbers: "" });
  begin();
});
