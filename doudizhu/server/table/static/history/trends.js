// The measures of progress: each as one figure, and as a chart of periods with their intervals.
import { html, svg } from "doudizhu/shared/dom.js";
import { levelName } from "doudizhu/shared/labels.js";
import { dateOf, t } from "doudizhu/shared/language.js";
import { signed } from "doudizhu/shared/scores.js";

const [WIDTH, HEIGHT] = [400, 150];
const [LEFT, TOP, BOTTOM] = [54, 8, 128];

const SKILL = {
  name: "skill",
  least: -1,
  format: (value) => `${signed(100 * value, 1)}%`,
  formatMargin: (margin) => (100 * margin).toFixed(1),
};
const LOSS = {
  name: "loss",
  least: 0,
  format: (value) => `${(100 * value).toFixed(1)}%`,
  formatMargin: (margin) => (100 * margin).toFixed(1),
};
const DUPLICATE = {
  name: "duplicate",
  least: -Infinity,
  format: (value) => signed(value, 2),
  formatMargin: (margin) => margin.toFixed(2),
};

export function trendPanels({ loss, duplicate }, skill, reviewButton) {
  const practise = loss && html("a", { href: "#puzzles?tab=mistakes", "data-key": "mistakes" }, t("learnFromMistakes"));
  return [panel(SKILL, skill, null, verdict(skill)), panel(LOSS, loss, [reviewButton, practise]), panel(DUPLICATE, duplicate)];
}

function verdict(skill) {
  if (skill === undefined) return t("measuring");
  if (!skill?.level) return t("tooFewForLevel");
  return t("standing", t(`trend ${skill.trend ?? "early"}`), levelName(skill.level));
}

function panel(measure, trend, buttons, sentence) {
  const note = (...text) => html("p", { class: "small" }, t(...text));
  return html(
    "section",
    { class: "panel" },
    html("h2", {}, t(`${measure.name}Title`)),
    sentence && html("p", { id: "standing" }, sentence),
    trend && [
      html("p", { class: "figure" }, figure(measure, trend), " ", html("span", { class: "small" }, t(`${measure.name}Count`, trend.games))),
      trend.periods.length > 1 ? chart(measure, trend.periods) : note(trend.margin ? "tooFewForTrend" : "tooFewForInterval"),
    ],
    note(`${measure.name}About`),
    html("div", { class: "buttons" }, buttons),
  );
}

function figure({ format, formatMargin }, { mean, margin }) {
  return margin ? `${format(mean)} ± ${formatMargin(margin)}` : format(mean);
}

function chart(measure, periods) {
  const ends = ({ mean, margin }) => [Math.max(mean - margin, measure.least), mean + margin];
  const values = [0, ...periods.flatMap(ends)];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const y = (value) => BOTTOM - ((BOTTOM - TOP) * (value - low)) / (high - low);
  const x = (index) => LEFT + ((WIDTH - LEFT) * (index + 0.5)) / periods.length;
  const day = (time) => dateOf(time, { dateStyle: "medium" });
  const describe = (period) => `${day(period.from)} – ${day(period.to)}: ${figure(measure, period)}`;
  const label = (text, attributes) => svg("text", attributes, text);
  const gridLine = (value) => [
    svg("line", { class: value ? "grid" : "zero", x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    label(measure.format(value), { x: LEFT - 5, y: y(value) + 4, "text-anchor": "end" }),
  ];
  const point = (period, index) => {
    const [y1, y2] = ends(period).map(y);
    const bar = svg("line", { class: "interval", x1: x(index), x2: x(index), y1, y2 });
    return svg("g", {}, svg("title", {}, describe(period)), bar, svg("circle", { cx: x(index), cy: y(period.mean), r: 4 }));
  };
  return svg(
    "svg",
    { class: "trend", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": periods.map(describe).join("; ") },
    [0, ...[low, high].filter((value) => Math.abs(y(value) - y(0)) > 12)].map(gridLine),
    periods.map(point),
    label(day(periods[0].from), { x: LEFT, y: HEIGHT - 4 }),
    label(t("gamesPerPoint", periods[0].games), { x: (LEFT + WIDTH) / 2, y: HEIGHT - 4, "text-anchor": "middle" }),
    label(day(periods.at(-1).to), { x: WIDTH, y: HEIGHT - 4, "text-anchor": "end" }),
  );
}
