// What advice, reviews and puzzles say of a choice: its figures, its reasons, and what follows it.
import { moveTiles, tiles } from "doudizhu/shared/cards.js";
import { html } from "doudizhu/shared/dom.js";
import { addStrings, t } from "doudizhu/shared/language.js";
import { percent, signed } from "doudizhu/shared/scores.js";
import { SEATS } from "doudizhu/shared/seats.js";

addStrings({
  tooClose: ["too close to call", "难分高下"],
  agentChoice: ["agent's choice", "AI 会这样出"],
  weighedMove: ["your move", "你问的出法"],
  "order win": ["In order of win chance.", "按胜率排序。"],
  "order score": ["In order of expected score.", "按期望得分排序。"],
  forced: ["Forced", "别无选择"],
  auto: ["Automatic", "托管"],
  unknown: ["Not graded", "未评判"],
  best: ["Best", "最佳"],
  good: ["Good", "不错"],
  mistake: ["Mistake", "失误"],
  blunder: ["Blunder", "严重失误"],
  better: ["Better by {} ± {} points of win chance:", "这样出胜率高 {} ± {} 个百分点："],
  closeToBest: ["Too close to call against", "和这样出难分高下："],
  "verdict lead": ["To lead.", "先出。"],
  "verdict beat": ["To beat, from the {}:", "要管{}出的"],
  "verdict landlord": ["landlord", "地主"],
  "verdict down": ["down peasant", "地主下家"],
  "verdict up": ["up peasant", "地主上家"],
  "short landlord": ["Landlord", "地主"],
  "short down": ["Down", "下家"],
  "short up": ["Up", "上家"],
  reasonField: ["text_en", "text_zh"],
  noReasonFor: ["No simple reason speaks for it; it just does best in the sampled deals.", "说不出简单的理由，只是它在抽样牌局里成绩最好。"],
  noReasonAgainst: ["No simple reason was found against it.", "没有找到简单的理由说它不好。"],
  handLeft: ["Leaves", "剩下"],
  playsLeft: ["{} plays", "{} 手"],
  onePlayLeft: ["1 play", "1 手"],
  likelyLine: ["Likely line", "可能的后续"],
  "choice head": ["Choice", "选择"],
  "choice pass": ["Pass", "不叫"],
  "choice points": ["Bid {}", "{}分"],
  "choice call": ["Call", "叫地主"],
  "choice rob": ["Rob", "抢地主"],
  "choice no rob": ["Pass", "不抢"],
  "choice true": ["Double", "加倍"],
  "choice false": ["No double", "不加倍"],
});

export const isFlagged = ({ grade }) => ["mistake", "blunder"].includes(grade);

export const gradeTag = ({ grade }) => html("span", { class: `tag ${grade}` }, t(grade));

/** The move to beat, and who played it. */
export function taskOf({ to_beat, played_by }) {
  return to_beat ? [t("verdict beat", t(`verdict ${played_by}`)), " ", moveTiles(to_beat)] : t("verdict lead");
}

/** How a graded move compares with the best of `moves`, if there is anything to say. */
export function comparison(graded, moves) {
  const against = (text) => html("p", {}, text, " ", moveTiles(moves[0].move));
  if (isFlagged(graded)) return against(t("better", percent(graded.loss), percent(graded.loss_margin)));
  return moves.find(({ move }) => move === graded.move).too_close && against(t("closeToBest"));
}

export function reasonsFor(move, moves) {
  const { reasons } = moves.find((option) => option.move === move);
  const none = html("li", { class: "none" }, t(move === moves[0].move ? "noReasonFor" : "noReasonAgainst"));
  return html("ul", { class: "reasons" }, reasons.length ? reasons.map((reason) => html("li", {}, reason[t("reasonField")])) : none);
}

/**
 * The moves of `seat`, the best first. `marks` holds, by move, the key of a text to tag it with,
 * and `action` gives a button for a move.
 */
export function movesTable(moves, seat, marks = {}, action = () => null) {
  const rows = (option) =>
    html(
      "tbody",
      {},
      html(
        "tr",
        {},
        html("td", {}, moveTiles(option.move), [marks[option.move], option.too_close && "tooClose", option.agent_choice && "agentChoice"].map(tag)),
        html("td", { class: "chance", vars: { share: option.win } }, `${percent(option.win)}%`, margin(percent(option.win_margin))),
        scoreCell(option, 1),
      ),
      html("tr", { class: "why" }, html("td", { colspan: 3 }, action(option.move), reasonsFor(option.move, moves), outlook(option, seat))),
    );
  return html("table", { class: "moves" }, heads("move", "winChance", "score"), moves.map(rows));
}

/** A bid in this kind of auction after the earlier bids, or a double. */
export function choiceName({ bid, double }, auction, earlier) {
  if (double !== undefined) return t(`choice ${double}`);
  if (auction !== "rob") return bid ? t("choice points", bid) : t("choice pass");
  return t(`choice ${(earlier.some(Boolean) ? ["no rob", "rob"] : ["pass", "call"])[bid]}`);
}

/** Bids or doubles with their expected scores, the best first. */
export function choicesTable(choices, nameOf) {
  const row = (choice, place) =>
    html("tr", {}, html("td", {}, nameOf(choice), " ", [place === 0 && "best", choice.too_close && "tooClose"].map(tag)), scoreCell(choice, 2));
  return html("table", { class: "moves choices" }, heads("choice head", "score"), html("tbody", {}, choices.map(row)));
}

function outlook({ leaves, plays_left, line }, seat) {
  const label = (key) => html("span", { class: "small" }, t(key));
  const turn = (move, index) => html("span", { class: "turn" }, label(`short ${SEATS[(SEATS.indexOf(seat) + index) % SEATS.length]}`), moveTiles(move));
  const count = html("span", { class: "small" }, plays_left === 1 ? t("onePlayLeft") : t("playsLeft", plays_left));
  return (
    leaves && [
      html("p", { class: "leaves" }, html("b", {}, t("handLeft")), tiles(leaves), count),
      html("p", { class: "line" }, html("b", {}, t("likelyLine")), line.map(turn)),
    ]
  );
}

const tag = (key) => key && html("span", { class: `tag ${key}` }, t(key));
const margin = (text) => html("span", { class: "small" }, ` ± ${text}`);
const heads = (...keys) => html("thead", {}, html("tr", {}, keys.map((key) => html("th", {}, t(key)))));
const scoreCell = ({ score, score_margin }, digits) => html("td", {}, signed(score, digits), margin(score_margin.toFixed(digits)));
