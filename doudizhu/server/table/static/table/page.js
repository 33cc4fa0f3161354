// The table page: what its buttons do, what it does by itself, and the line of notices.
import "doudizhu/table/strings.js";
import { onReconnect } from "doudizhu/shared/api.js";
import { moveTiles } from "doudizhu/shared/cards.js";
import { tell } from "doudizhu/shared/dialogs.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { onHandKey } from "doudizhu/shared/keys.js";
import { levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { goTo, replaceFragment } from "doudizhu/shared/pages.js";
import { promptFor } from "doudizhu/table/actions.js";
import { arrive, openChosenTable, takeOver } from "doudizhu/table/arrival.js";
import { currentTable, fetchHint, listeners, NOT_FOUND, send } from "doudizhu/table/connection.js";
import { closeDrawer, toggleMoves } from "doudizhu/table/drawer.js";
import { EASIEST, hasNamedAgent, preferences, settings } from "doudizhu/table/setup.js";
import { playSounds, soundChange } from "doudizhu/table/sound.js";
import { drawTable, ownHand } from "doudizhu/table/view.js";
import { drawWarning, warn } from "doudizhu/table/warning.js";

const TITLE = document.title;
const NEW_RESULT_MILLISECONDS = 1500;
const AUTO_PASS_MILLISECONDS = 700;
const $ = (selector) => document.querySelector(selector);

/** In place of the prompt, until the table changes. `content` is a function, to follow the language. */
let notice = null;
/** In place of a table, while this tab has none. It is a function too. */
let reception = null;
let arrivals = Promise.resolve();
let linkInOutage = null;
let isResultNew = false;
let hintedTable = null;
let autoPass = null;

/** A link leaves the URL at once, so that a reload does not restart its deal. An invitation stays until it is answered. */
export function show(link) {
  const fragment = location.hash;
  if (!link.join) replaceFragment("table");
  arrivals = arrivals.then(async () => {
    try {
      await arrive(link);
    } catch (refusal) {
      if (refusal.status === 0) linkInOutage = link;
      return showRefusal(refusal);
    }
    if (location.hash === fragment) replaceFragment("table");
    if (!currentTable()) reception = welcome;
    redraw();
  });
}

export function redraw() {
  const table = currentTable();
  if (table) drawTable(table, handlers, isResultNew);
  else $("#table").dataset.phase = "none";
  $("#reception").hidden = Boolean(table) || !reception;
  keepingFocus(() => fill($("#reception"), !table && reception?.()));
  drawNotice();
  drawWarning();
}

/** Takes over a recorded game after `turn` turns, against that game's `level` if it is known. */
export async function playFrom(record, turn, level) {
  if (await takeOver(record, turn, level).catch((refusal) => void tell(html("p", {}, refusal.message)))) goTo("table");
}

const handlers = {
  send,
  play() {
    const cards = ownHand.selection();
    if (cards.length) send("play", { cards });
    else showNotice(() => t("selectFirst"), true);
  },
  async hint() {
    if (hintedTable === currentTable()) return;
    hintedTable = currentTable();
    showNotice(() => t("thinking"));
    const hint = await fetchHint();
    hintedTable = null;
    if (hint) showHint(hint);
  },
  /** Selects the play after the selected one, or else the first. After a click, Enter plays it. */
  nextReply({ detail, target }) {
    if (detail > 0) target.blur();
    const { replies, seats } = currentTable().game;
    const index = (replies.indexOf(lettersOf(ownHand.selection())) + 1) % replies.length;
    const ofRank = (rank) => seats[0].hand.filter((card) => card[0] === rank).slice(0, replies[index].split(rank).length - 1);
    ownHand.select([...new Set(replies[index])].flatMap(ofRank));
    showNotice(() => t("replyNumber", index + 1, replies.length));
  },
  review() {
    const { result, game, level } = currentTable();
    goTo("review", { record: result.record, seat: game.seats[0].role, level, ...(result.saved_as && { game: result.saved_as }) });
  },
  newTable() {
    goTo("table");
    arrivals = arrivals.then(openChosenTable).catch(showRefusal);
  },
  optionChanged(name) {
    if (name === "sound") playSounds("turn");
    planAutoPass();
    redraw();
  },
};

const lettersOf = (cards) => cards.map(([rank]) => rank).reverse().join("");

const choice = (key, label, onclick, style) => html("button", { "data-key": key, class: style, onclick }, label);

function welcome() {
  const { level } = settings.defaults;
  const startAt = (start) => () => goTo("table", { start });
  return [
    html("h2", {}, t("welcome title")),
    html("p", {}, t("welcome text")),
    choice("learn", t("welcome learn"), () => goTo("learn"), "primary"),
    choice("easiest", t("welcome easiest"), startAt(EASIEST), "primary"),
    hasNamedAgent && level !== EASIEST && choice("named", t("welcome named", levelName(level)), startAt(level)),
    choice("choose", t("welcome choose"), handlers.newTable),
  ];
}

/** The focus goes to the button that follows the hint, so that Enter does. */
function showHint({ word, cards = [] }) {
  ownHand.select(cards);
  const letters = lettersOf(cards);
  showNotice(() => [t("hintIs"), letters ? moveTiles(letters) : t(word ?? "pass")]);
  $(`#actions [data-key="${word ?? (letters ? "play" : "pass")}"]`).focus();
}

function showRefusal(refusal) {
  const remedy = () => refusal.status === NOT_FOUND && html("button", { onclick: handlers.newTable }, t("newTable"));
  showNotice(() => [refusal.message, remedy()], true);
}

function showNotice(content, isProblem = false) {
  notice = { content, isProblem };
  drawNotice();
}

function drawNotice() {
  const content = notice ? notice.content() : currentTable() && promptFor(currentTable());
  fill($("#notice"), content).classList.toggle("refused", Boolean(notice?.isProblem));
}

/** After a moment, in which the user can see what they could not beat. */
function planAutoPass() {
  clearTimeout(autoPass);
  const game = currentTable()?.game;
  if (preferences.auto_pass && game?.can_pass && !game.can_play) autoPass = setTimeout(send, AUTO_PASS_MILLISECONDS, "play", { cards: [] });
}

function holdResult() {
  isResultNew = true;
  setTimeout(() => {
    isResultNew = false;
    redraw();
  }, NEW_RESULT_MILLISECONDS);
}

listeners.refusal = showRefusal;

listeners.change = (table, before) => {
  if (!before?.game || before.game.turn === null) ownHand.select([]);
  const hasStoppedSaving = !table.is_saved && before?.is_saved !== false;
  notice = hasStoppedSaving ? { content: () => t("notKept"), isProblem: true } : null;
  // A person who waits for friends may be looking at another tab.
  document.title = (table.room && (table.game?.turn === 0 || table.seconds_left !== null) ? "● " : "") + TITLE;
  if (before) soundChange(table, before);
  if (before && table.result && !before.result) holdResult();
  warn(table.seconds_left);
  planAutoPass();
  redraw();
};

listeners.displaced = (seat) => {
  reception = () => [html("p", {}, t("tab moved")), choice("playHere", t("tab playHere"), () => goTo("table", { seat }), "primary")];
  [notice, document.title] = [null, TITLE];
  warn(null);
  planAutoPass();
  redraw();
};

onReconnect(() => {
  notice = null;
  if (linkInOutage && !$("#table").hidden) show(linkInOutage);
  linkInOutage = null;
});

redraw();
$("#new-table").addEventListener("click", handlers.newTable);
window.addEventListener("keydown", (event) => {
  if ($("#table").hidden || !currentTable()) return;
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, .invitation"));
  if (isPlain && event.key.toUpperCase() === "M") toggleMoves();
  else if (isPlain && event.key === "Escape" && !$("#drawer").hidden) closeDrawer();
  else if (!event.target.closest(".invitation")) onHandKey(event, ownHand, $("#actions"));
});
