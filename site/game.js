// Dealing, turns and scoring. What may be bid or played is the exported player's to say.
import { HIGH_TO_LOW } from "doudizhu/shared/cards.js";

export const PLAYERS = [0, 1, 2];
const DECK = HIGH_TO_LOW.flatMap((rank) => ("BS".includes(rank) ? rank : [..."shcd"].map((suit) => rank + suit)));

export const sorted = (cards) => DECK.filter((card) => cards.includes(card));

const randomBelow = (limit) => Math.floor(Math.random() * limit);

export function deal() {
  const deck = [...DECK];
  const draw = (count) => sorted(Array.from({ length: count }, () => deck.splice(randomBelow(deck.length), 1)[0]));
  return { hands: PLAYERS.map(() => draw(17)), public: draw(3), firstBidder: randomBelow(3), bids: [], landlord: null, moves: [] };
}

export const isBidding = (game) => game.landlord === null;

export const isOver = (game) => game.hands.some((hand) => hand.length === 0);

export const toMove = (game) => (isBidding(game) ? game.firstBidder + game.bids.length : game.landlord + game.moves.length) % 3;

/** All that the player to move may know. */
export const viewOf = (game) => ({ hand: game.hands[toMove(game)], public: game.public, moves: game.moves });

export const afterBid = (game, bid) => ({ ...game, bids: [...game.bids, bid] });

/** The highest bidder takes the public cards. If all have passed, the cards are dealt again. */
export function afterAuction(game) {
  const stake = Math.max(...game.bids);
  if (stake === 0) return deal();
  const landlord = (game.firstBidder + game.bids.indexOf(stake)) % 3;
  return { ...game, landlord, hands: game.hands.with(landlord, sorted([...game.hands[landlord], ...game.public])) };
}

export function afterMove(game, cards) {
  const rest = viewOf(game).hand.filter((card) => !cards.includes(card));
  return { ...game, hands: game.hands.with(toMove(game), rest), moves: [...game.moves, sorted(cards)] };
}

/** A player's latest bid, or in the card play the latest move. */
export function latestTurn(game, player) {
  const [first, turns] = isBidding(game) ? [game.firstBidder, game.bids] : [game.landlord, game.moves];
  return turns.findLast((_, turn) => (first + turn) % 3 === player);
}

/** The highest bid, doubled by each bomb and rocket. */
export function stakeOf(game) {
  const isBomb = (cards) => cards.join("") === "BS" || (cards.length === 4 && cards[0][0] === cards[3][0]);
  return Math.max(0, ...game.bids) * 2 ** game.moves.filter(isBomb).length;
}

/** What a player has won in a finished game. */
export function pointsOf(game, player) {
  const landlordWon = game.hands[game.landlord].length === 0;
  return stakeOf(game) * (landlordWon ? 1 : -1) * (player === game.landlord ? 2 : -1);
}
