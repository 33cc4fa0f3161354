// The history page's texts, in English and in Simplified Chinese.
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  gameCount: ["Your games ({})", "你的对局（{}）"],
  noGames: ["No games yet. Each game that you finish at the table is kept here.", "还没有对局。在牌桌上打完的每一局都会保存在这里。"],
  exportRecords: ["Export records", "导出牌谱"],
  skippedLines: [
    "Lines of games.jsonl that hold no game of yours: {}. The first is line {}.",
    "games.jsonl 里有 {} 行不是你的对局，第一处在第 {} 行。",
  ],
  setAside: [
    "The history's index was damaged, and has been built again. Some reviews or challenge results may be missing. Deleting {} ends this note.",
    "战绩的索引损坏了，已经重建，可能少了一些复盘或挑战成绩。删除 {} 后，这条提示会消失。",
  ],
  giveUp: ["Give up", "放弃"],
  playedAt: ["Date", "时间"],
  ownRole: ["Role", "身份"],
  playedWith: ["With", "对手"],
  outcome: ["Result", "结果"],
  gameWon: ["Won", "胜"],
  gameLost: ["Lost", "负"],
  rivalScored: ["challenge: master {}", "挑战：大师 {}"],
  makeReview: ["Review", "复盘"],
  openReview: ["Open", "查看"],
  pageOf: ["Page {} of {}", "第 {} 页，共 {} 页"],
  newestGames: ["Newest", "最新"],
  newerGames: ["Newer", "上一页"],
  olderGames: ["Older", "下一页"],
  oldestGames: ["Oldest", "最早"],

  lossTitle: ["Win chance given up, per choice", "每次选择损失的胜率"],
  lossCount: ["reviewed games: {}", "已复盘 {} 局"],
  lossAbout: [
    "Against the review's best move; lower is better. Only reviewed games without aids count. Intervals are 95%.",
    "和复盘的最佳出法相比，越低越好。只统计已复盘、未用辅助的对局。区间为 95%。",
  ],
  reviewLatest: ["Review more games ({})", "再复盘 {} 局"],
  reviewsLeft: ["Reviewing, {} to go…", "复盘中，还剩 {} 局……"],
  duplicateTitle: ["Duplicate score against the master", "对大师的复式得分"],
  duplicateCount: ["per deal; deals: {}", "每副平均，共 {} 副"],
  duplicateAbout: [
    "Your points less the master's with the same cards. Choose a duplicate challenge under New table. Intervals are 95%.",
    "同样的牌，你的得分减去大师的得分。在“新开一桌”里选复式挑战。区间为 95%。",
  ],
  tooFewForInterval: ["Too few games to rely on: an interval needs 5.", "局数太少，还不可靠：满 5 局才有区间。"],
  tooFewForTrend: ["A chart over time appears at 20 games.", "满 20 局后显示走势图。"],
  gamesPerPoint: ["{} games a point", "每点 {} 局"],

  byLevel: ["By level, without aids", "各级别战绩（未用辅助）"],
  gamesPlayed: ["Games", "局数"],
  gamesWon: ["Won", "胜率"],
  interval: ["95% interval", "95% 区间"],
  latestChallenges: ["Latest challenges", "最近的挑战"],
  dealsPlayed: ["Deals", "副数"],
  leadOverMaster: ["Lead", "领先"],
});
