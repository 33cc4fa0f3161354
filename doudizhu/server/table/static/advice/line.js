// The game on the board: its own moves, the line that is being tried, and the turn that is shown.
// A line is what the server answers: a `game`, and its `positions` before each turn and at the end.
import { fetchJson } from "doudizhu/shared/api.js";
import { stored } from "doudizhu/shared/stored.js";

const EMPTY = { main: null, line: null, turn: 0 };

/** A game that is entered by hand outlives the tab. One from a review never takes its place. */
const own = stored("board", EMPTY, localStorage);
const reviewed = stored("reviewedBoard", EMPTY);
let state = own;

const startsWith = (line, start) => start.game.moves.every((move, turn) => move === line.game.moves[turn]);
const cut = ({ game, positions }, turns) => ({ game: { ...game, moves: game.moves.slice(0, turns) }, positions: positions.slice(0, turns + 1) });

export const isReviewed = () => state === reviewed;
export const isMain = () => startsWith(state.main, state.line);
export const mainGame = () => state.main.game;
export const moves = () => state.line.game.moves;
export const turn = () => state.turn;
export const position = () => state.line?.positions[state.turn];

/** Up to the turn that is shown. */
export const gameSoFar = () => cut(state.line, state.turn).game;

/** The number of moves that the line shares with the game. */
export function sharedTurns() {
  const first = moves().findIndex((move, index) => move !== mainGame().moves[index]);
  return first < 0 ? moves().length : first;
}

export function choose({ isReviewed }) {
  state = isReviewed ? reviewed : own;
}

/** Null clears the board. */
export function open(line, turn = Infinity) {
  Object.assign(state, { main: line, line });
  if (line) goTo(turn);
}

export function goTo(turn) {
  state.turn = Math.max(0, Math.min(Math.trunc(turn), moves().length));
}

/** At the end of one's own game it adds to the game. Anywhere else, a new move starts a line. */
export async function play(move, notation) {
  const asked = state;
  const extendsGame = state === own && isMain() && state.turn === moves().length;
  const next = await fetchJson("board/line", { game: gameSoFar(), move, ...notation });
  if (extendsGame) asked.main = next;
  asked.line = [asked.main, asked.line].find((line) => startsWith(line, next)) ?? next;
  asked.turn = next.game.moves.length;
}

/** Takes back the last move that was entered. Before that move, it only steps back. */
export function undo() {
  const before = cut(state.line, state.turn - 1);
  if (state.turn === moves().length) {
    if (state === own && isMain()) state.main = before;
    state.line = startsWith(state.main, before) ? state.main : before;
  }
  state.turn -= 1;
}

export function backToGame() {
  const turn = state === own ? Infinity : sharedTurns();
  open(state.main, turn);
}

export function keepLine() {
  state.main = state.line;
}
