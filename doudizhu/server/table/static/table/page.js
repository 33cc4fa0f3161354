// The table page: what its buttons do, and the line of notices.
import "doudizhu/table/strings.js";
import { moveTiles } from "doudizhu/shared/cards.js";
import { tell } from "doudizhu/shared/dialogs.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { onHandKey } from "doudizhu/shared/keys.js";
import { t } from "doudizhu/shared/language.js";
import { goTo, replaceFragment } from "doudizhu/shared/pages.js";
import { promptFor } from "doudizhu/table/actions.js";
import { arrive, openChosenTable, takeOver } from "doudizhu/table/arrival.js";
import { currentTable, listeners, NOT_FOUND, send } from "doudizhu/table/connection.js";
import { drawTable, ownHand } from "doudizhu/table/view.js";

const TITLE = document.title;
const $ = (selector) => document.querySelector(selector);

/** In place of the prompt, until the table changes. `content` is a function, to follow the language. */
let notice = null;
let arrivals = Promise.resolve();

export function show(link) {
  replaceFragment("table"); // so that a reload resumes a linked deal instead of restarting it
  arrivals = arrivals.then(() => arrive(link)).catch(showRefusal);
}

export function redraw() {
  if (currentTable()) drawTable(currentTable(), handlers);
  drawNotice();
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
  hint: async () => showHint(await send("hint")),
  review() {
    const { result, game, level } = currentTable();
    goTo("review", { record: result.record, seat: game.seats[0].role, level, ...(result.saved_as && { game: result.saved_as }) });
  },
  newTable() {
    goTo("table");
    arrivals = arrivals.then(openChosenTable).catch(showRefusal);
  },
};

/** The focus goes to the button that follows the hint, so that Enter does. */
function showHint(hint) {
  if (hint?.version !== currentTable().version) return;
  const { word, cards = [] } = hint;
  ownHand.select(cards);
  const letters = cards.map(([rank]) => rank).reverse().join("");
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

listeners.refusal = showRefusal;
listeners.change = (table, before) => {
  if (!before?.game || before.game.turn === null) ownHand.select([]);
  const hasStoppedSaving = !table.is_saved && before?.is_saved !== false;
  notice = hasStoppedSaving ? { content: () => t("notKept"), isProblem: true } : null;
  // A person who waits for friends may be looking at another tab.
  document.title = (table.invitation && table.game?.turn === 0 ? "● " : "") + TITLE;
  redraw();
};

$("#new-table").addEventListener("click", handlers.newTable);
window.addEventListener("keydown", (event) => $("#table").hidden || onHandKey(event, ownHand, $("#actions")));
