// The advice page's texts, in English and in Simplified Chinese.
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  adviceTitle: ["What should I play?", "该出什么？"],
  handNow: ["Your hand now", "现在的手牌"],
  publicIfKnown: ["Public cards, if known", "底牌（可不填）"],
  movesSoFar: ["The moves so far", "已出的牌"],
  notation: [
    "Ten is 10 or T, and the jokers are S and B; suits may be given. Write moves as 33,pass,55, or with seats as 0,33;2,55 (0 landlord, 1 down, 2 up).",
    "可以写 10、小王、大王、对3，也可以带花色。出牌写作“33，不要，55”或“地主：33；上家：55”。",
  ],
  bidsIfKnown: ["Bids, if known", "叫牌经过（可不填）"],
  doublesIfAny: ["Doubles, in a game with doubling", "加倍（没有加倍环节则不填）"],
  aboutBids: [
    "Bids hint at the other hands. Write them in the order spoken, as 1,pass,3 or call,rob,pass,pass. Doubles are the landlord's, then down's and up's.",
    "叫牌能透露另两家的牌。按顺序写作“1分，不叫，3分”或“叫地主，抢地主，不抢，不抢”。加倍按地主、下家、上家的顺序，写作“不加倍，加倍，不加倍”。",
  ],
  advise: ["Advise me", "给我支招"],
  example: ["Fill in an example", "填入示例"],
  bestMoves: ["Best moves", "推荐出法"],
  readAs: ["You hold", "你的手牌"],
  readToBeat: ["and are to beat", "要管"],
  readLead: ["and lead.", "由你先出。"],
  closeCall: ["The best moves are too close to call.", "最好的几种出法难分高下。"],
  aboutMargins: [
    "± is the 95% range over the sampled deals. All moves are tried in the same deals, so a gap can be clear even where ranges overlap. Between close moves the agent also heeds its network's preference.",
    "± 是抽样牌局的 95% 区间。各种出法在同一批牌局里比较，所以区间重叠时也可能分得出高下。差别不大时，AI 还会参考网络自己的偏好。",
  ],
  outdated: ["This advice is for the position before your changes.", "这是修改之前那个局面的建议。"],
  likelyHands: ["Likely whole hands:", "可能的整手牌："],
  holdings: ["What the others hold", "另两家的牌"],
  aboutHoldings: [
    "The expected number of cards of each rank. A whole hand is named only once the play points to it.",
    "每个点数的期望张数。只有线索足够时，才会猜整手牌。",
  ],
});
