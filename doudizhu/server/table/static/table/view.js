// Draws a snapshot of the table. `handlers` holds the buttons' click handlers.
import { cardBack, cardRow, HIGH_TO_LOW, shortName } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { handOf } from "doudizhu/shared/hand.js";
import { levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { actions } from "doudizhu/table/actions.js";
import { drawDrawer } from "doudizhu/table/drawer.js";
import { invitationOf } from "doudizhu/table/invitation.js";
import { holderAt, playerInfo } from "doudizhu/table/people.js";
import { resultPanel } from "doudizhu/table/result.js";
import { preferences } from "doudizhu/table/setup.js";

const byId = (id) => document.getElementById(id);

export const ownHand = handOf(byId("hand"));

export function drawTable(table, handlers, isResultNew) {
  const { game } = table;
  Object.assign(byId("table").dataset, { phase: game?.phase ?? "waiting", version: table.version });
  byId("hand").ariaLabel = t("yourHand");
  fill(byId("status"), game && [stakes(table), preferences.counter && cardCounter(game.counter)]);
  fill(byId("table-level"), table.chairs.some(({ status }) => status !== "playing") && levelName(table.level));
  ownHand.show(game?.seats[0].hand ?? []);
  keepingFocus(() => {
    for (const place of table.chairs.keys()) {
      fill(byId(`seat-${place}`), playerInfo(table, place, handlers.send)).classList.toggle("to-move", game?.turn === place);
      drawLastMove(byId(`last-move-${place}`), game?.seats[place] ?? {});
    }
    fill(byId("actions"), actions(table, handlers, isResultNew));
    const invitation = !table.has_started && html("section", { class: "panel" }, invitationOf(table));
    fill(byId("result-area"), table.result || table.is_room_over ? resultPanel(table) : invitation);
    drawDrawer(table, handlers.optionChanged);
  });
}

const stat = (label, value) => html("div", { class: "stat" }, html("span", {}, label), html("b", {}, value));

/** With a visible name, and a sentence for whoever points at it. */
function labelled(name, about, content) {
  return html("figure", { class: name, title: t(about) }, html("figcaption", {}, t(name)), content);
}

function stakes(table) {
  const { game, challenge, room, result } = table;
  const progress = challenge ? [challenge.games.length, challenge.deals] : room?.deals && [room.played, room.deals];
  const publicCards = html("div", { class: "public" }, game.public ? cardRow(game.public) : [cardBack(), cardBack(), cardBack()]);
  return html(
    "div",
    { class: "stakes" },
    stat(t("stake"), game.stake || "–"),
    labelled("publicCards", "aboutPublicCards", publicCards),
    multipliers(table),
    progress && stat(t("dealNow"), `${progress[0] + !result}/${progress[1]}`),
  );
}

/** Where only one peasant has doubled, the landlord has a multiplier against each. */
function multipliers(table) {
  const [first, second] = table.game.multipliers.map((factor) => `×${factor}`);
  if (!second) return stat(t("multiplier"), first);
  return [stat(t("multiplierAgainst", holderAt(table, 2)), first), stat(t("multiplierAgainst", holderAt(table, 1)), second)];
}

function cardCounter(counts) {
  const cell = (rank) => html("span", { class: `count-${counts[rank]}` }, html("b", {}, shortName(rank)), counts[rank]);
  return labelled("cardCounter", "aboutCardCounter", html("div", { class: "ranks" }, HIGH_TO_LOW.map(cell)));
}

/** A seat's last move or word. It is redrawn only when it changes, so only new cards are animated. */
function drawLastMove(element, { played, said }) {
  const words = played?.length === 0 ? t("pass") : said && t(said);
  const shown = words || played?.join() || "";
  if (element.dataset.shown === shown) return;
  element.dataset.shown = shown;
  fill(element, words ? html("span", { class: "speech-bubble" }, words) : played && cardRow(played));
}
