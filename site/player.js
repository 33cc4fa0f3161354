// All that embedding an exported player takes. A card is a rank and a suit, like "Th", or a joker.
import * as ort from "doudizhu/onnxruntime.js";

const RANKS = "3456789TJQKA2SB";

const countsOf = (cards) => [...RANKS].map((rank) => cards.filter((card) => card[0] === rank).length);

const cardsOf = (counts, hand) => [...RANKS].flatMap((rank, at) => hand.filter((card) => card[0] === rank).slice(0, counts[at]));

const inPlay = (view) => ({
  hand: countsOf(view.hand),
  public: countsOf(view.public),
  moves: view.moves.flatMap(countsOf),
  turns: [view.moves.length],
});

export async function loadPlayer(url) {
  ort.env.wasm.numThreads = 1; // more would need special headers from the web host
  const session = await ort.InferenceSession.create(url);

  /** Every input is filled up with zeros. */
  function run(given) {
    const inputs = session.inputMetadata.map(({ name, shape }) => {
      const numbers = new Float32Array(shape.reduce((size, length) => size * length));
      numbers.set(name === "random" ? numbers.map(Math.random) : (given[name] ?? []));
      return [name, new ort.Tensor("float32", numbers, shape)];
    });
    return session.run(Object.fromEntries(inputs));
  }

  return {
    /** Cards from the view's hand; none for a pass. */
    async move(view, temperature = 0) {
      const { move } = await run({ ...inPlay(view), temperature: [temperature] });
      return cardsOf(move.data, view.hand);
    },

    async allows(view, cards) {
      const { allowed } = await run({ ...inPlay(view), cards: countsOf(cards) });
      return allowed.data[0] === 1;
    },

    /** The player's own bid, and all that are legal. There are none once the auction is over. */
    async bid(hand, bids) {
      const { bid, legal_bids } = await run({ hand: countsOf(hand), bids, bid_count: [bids.length] });
      return { bid: bid.data[0], legal: [0, 1, 2, 3].filter((amount) => legal_bids.data[amount]) };
    },
  };
}
