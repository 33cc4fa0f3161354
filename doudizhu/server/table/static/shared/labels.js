// The names of levels and of aids, which the server sends in English.
import { addStrings, hasText, t } from "doudizhu/shared/language.js";

addStrings({
  "level level1": ["Level 1 (easiest)", "1 级（最弱）"],
  "level level8": ["Level 8 (strongest)", "8 级（最强）"],
  numberedLevel: ["Level {}", "{} 级"],
  "level random": ["Random", "随机"],
  "level greedy": ["Beginner (greedy)", "入门（greedy）"],
  "level rules": ["Club player (rules)", "业余（rules）"],
  "level deeprocket": ["Strong (deeprocket)", "高手（deeprocket）"],
  "level selfplay": ["Expert (selfplay)", "专家（selfplay）"],
  "level search": ["Master (search)", "大师（search）"],
  "level custom": ["Your own agent", "你的模型"],
  mimicLevel: ["Like a player rated {}", "模仿积分 {} 的玩家"],
  "aid hints": ["hints", "提示"],
  "aid undo": ["undo", "悔牌"],
  "aid open hands": ["open hands", "明牌"],
  "aid known deal": ["known deal", "已知牌局"],
  "aid stand-in": ["an agent stood in", "托管"],
  "aid left": ["left unfinished", "中途退出"],
});

export const isNumberedLevel = (level) => /^level\d$/.test(level);

/** A history can name any agent, such as a run's folder. */
export function levelName(level) {
  if (hasText(`level ${level}`)) return t(`level ${level}`);
  const [, rating] = /^mimic:(?:.+:)?(-?[\d.]+)$/.exec(level) ?? [];
  if (rating) return t("mimicLevel", rating);
  return isNumberedLevel(level) ? t("numberedLevel", level.at(-1)) : level;
}

export const aidName = (aid) => (hasText(`aid ${aid}`) ? t(`aid ${aid}`) : aid);
