// The review page's texts, in English and in Simplified Chinese.
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  reviewTitle: ["Review any game", "复盘任意牌局"],
  pasteRecord: ["Paste one game, in any format that doudizhu reads", "粘贴一局牌谱，doudizhu 能读的格式都可以"],
  graph: ["The landlord's win chance, with all hands known", "地主胜率（三家明牌）"],
  previous: ["Back", "上一手"],
  next: ["Forward", "下一手"],
  nextMistake: ["Next mistake", "下一处失误"],
  tryAgain: ["Try it again from here", "从这里重打"],
  turnOf: ["Turn {}: {}", "第 {} 手：{}"],
  forced: ["Forced", "别无选择"],
  best: ["Best", "最佳"],
  good: ["Good", "不错"],
  mistake: ["Mistake", "失误"],
  blunder: ["Blunder", "严重失误"],
  better: ["Better by {} ± {} points of win chance:", "这样出胜率高 {} ± {} 个百分点："],
  aboutGrades: ["Graded only on what this player could know.", "只根据这位玩家当时能知道的信息评判。"],
  hindsight: ["Hindsight, with all hands open", "事后看：三家明牌"],
  hindsightWins: ["Against perfect play, these moves win:", "双方都不犯错时，这些出法能赢："],
  hindsightLoses: ["Against perfect play, every move loses.", "对方不犯错的话，怎么出都会输。"],
  hindsightOpen: ["Too many cards are left to solve this quickly.", "剩牌太多，一时算不清。"],
  mistakes: ["{} flagged", "{} 处失误"],
});
