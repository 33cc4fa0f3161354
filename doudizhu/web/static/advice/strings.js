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
  advise: ["Advise me", "给我支招"],
  example: ["Fill in an example", "填入示例"],
  bestMoves: ["Best moves", "推荐出法"],
  aboutMargins: [
    "± is the 95% range over the sampled deals. Among close moves, the network's own preference sets the order.",
    "± 是抽样牌局的 95% 区间。差别不大时，按网络自己的偏好排序。",
  ],
  holdings: ["What the others hold", "另两家的牌"],
  aboutHoldings: ["The expected number of cards of each rank.", "每个点数的期望张数。"],
});
