// The analysis board: the form that starts a game, or else the board.
import "doudizhu/advice/strings.js";
import * as board from "doudizhu/advice/board.js";
import * as line from "doudizhu/advice/line.js";
import * as start from "doudizhu/advice/start.js";
import { fetchJson } from "doudizhu/shared/api.js";
import { ask, tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { replaceFragment } from "doudizhu/shared/pages.js";

const page = document.querySelector("#advice");
let isEditing = false;

/** A review's link has its `game`, as JSON, and the `turn` to open. */
export async function show({ game, turn, from }) {
  isEditing = false;
  line.choose({ isReviewed: from === "review" });
  if (game) await openReviewed(game, Number(turn) || 0);
  else showGame();
}

export function redraw() {
  const showsBoard = Boolean(line.position()) && !isEditing;
  page.querySelector(".start").hidden = showsBoard;
  page.querySelector(".game").hidden = !showsBoard;
  if (showsBoard) board.redraw();
  else start.redraw({ canGoBack: isEditing });
}

function showGame() {
  isEditing = false;
  redraw();
  if (line.position()) board.arrive();
  scrollTo(0, 0);
}

async function openReviewed(game, turn) {
  try {
    const opened = await fetchJson("board/line", { game: JSON.parse(game) });
    if (page.hidden) return;
    line.choose({ isReviewed: true });
    line.open(opened, turn);
    replaceFragment("advice?from=review"); // or a reload would undo the line that is tried
  } catch (refusal) {
    tell(html("p", {}, refusal.status === undefined ? t("boardBadLink") : refusal.message));
  }
  showGame();
}

Object.assign(start.handlers, {
  redraw,
  back: showGame,
  started(opened) {
    line.choose({ isReviewed: false });
    line.open(opened);
    showGame();
  },
});

Object.assign(board.handlers, {
  edit() {
    isEditing = true;
    start.keepMoves(line.mainGame().moves);
    redraw();
  },
  async clear() {
    const isAtStake = line.mainGame().moves.length > 0;
    if (isAtStake && !(await ask(html("p", {}, t("boardClearWarning")), t("boardClear")))) return;
    line.open(null);
    start.clear();
    redraw();
  },
});
