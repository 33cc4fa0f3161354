// Draws a snapshot of the table. `handlers` holds the buttons' click handlers.
import { cardBack, cardRow, HIGH_TO_LOW, shortName, tiles } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";
import { signed } from "doudizhu/shared/scores.js";
import { handOf } from "doudizhu/shared/hand.js";
import { t } from "doudizhu/shared/language.js";

const byId = (id) => document.getElementById(id);

export const ownHand = handOf(byId("hand"));

export function drawTable(table, handlers, { counter }) {
  byId("table").dataset.phase = table.phase;
  byId("table").dataset.version = table.version;
  byId("hand").ariaLabel = t("yourHand");
  fill(byId("status"), stakes(table), counter && cardCounter(table.counter));
  table.seats.forEach((seat, place) => {
    fill(byId(`seat-${place}`), playerInfo(table, place));
    byId(`seat-${place}`).classList.toggle("to-move", table.turn === place);
    drawLastMove(byId(`last-move-${place}`), seat);
  });
  ownHand.show(table.seats[0].hand);
  keepingFocus(() => {
    fill(byId("actions"), actions(table, handlers));
    fill(byId("result-area"), table.result && resultPanel(table));
  });
}

export function promptFor(table) {
  if (table.result) return table.has_step ? t("masterPlaying") : "";
  if (table.turn === null) return t("passedOut");
  if (table.turn !== 0) return "";
  if (table.phase === "bidding") return t("yourBid");
  return t(!table.can_play ? "cannotBeat" : table.can_pass ? "yourTurn" : "yourLead");
}

function stakes(table) {
  const stat = (label, value) => html("div", { class: "stat" }, html("span", {}, label), html("b", {}, value));
  const { challenge } = table;
  return html(
    "div",
    { class: "stakes" },
    stat(t("stake"), table.stake || "–"),
    html(
      "div",
      { class: "public", role: "group", "aria-label": t("publicCards") },
      table.public ? cardRow(table.public) : [cardBack(), cardBack(), cardBack()],
    ),
    stat(t("multiplier"), `×${table.multiplier}`),
    challenge && html("span", { class: "tag" }, t("dealOf", challenge.games.length + !table.result, challenge.deals)),
  );
}

function cardCounter(counts) {
  const cell = (rank) => html("span", { class: `count-${counts[rank]}` }, html("b", {}, shortName(rank)), counts[rank]);
  return html("div", { class: "ranks", role: "group", "aria-label": t("showCounter") }, HIGH_TO_LOW.map(cell));
}

function playerInfo({ seats, totals, level }, place) {
  const { role, cards_left, hand } = seats[place];
  const side = role && (role === "landlord" ? "landlord" : "peasant");
  const isPartner = place > 0 && side === "peasant" && seats[0].role !== "landlord";
  const count = html("b", { class: cards_left <= 2 && "few", "aria-label": t("cardsLeft", cards_left) }, cards_left);
  return [
    html("span", { class: `role-badge ${side}`, "aria-hidden": "true" }, { landlord: "主", peasant: "农" }[side] ?? "?"),
    html(
      "div",
      { class: "player", title: place > 0 && t(level) },
      html("b", {}, t(`player${place}`)),
      html("span", {}, side && t(isPartner ? "partner" : side)),
      html("span", {}, t("total", signed(totals[place]))),
    ),
    place > 0 && cardBack(count),
    place > 0 && hand && tiles(hand.map((card) => card[0]).reverse().join("")),
  ];
}

/** A seat's last move or bid. It is redrawn only when it changes, so only new cards are animated. */
function drawLastMove(element, { played, bid }) {
  const words = played?.length === 0 ? t("pass") : bid === null ? "" : bid ? t("bid", bid) : t("noBid");
  const shown = words || played?.join() || "";
  if (element.dataset.shown === shown) return;
  element.dataset.shown = shown;
  fill(element, words ? html("span", { class: "speech-bubble" }, words) : played && cardRow(played));
}

function actions(table, handlers) {
  // Ignore the second click of a double click: by then another button may be in the same place.
  const button = (key, label, act, enabled = true, primary = false) =>
    html(
      "button",
      { "data-key": key, class: primary && "primary", disabled: !enabled, onclick: (event) => event.detail < 2 && act() },
      label,
    );
  if (table.result) {
    return [
      button("review", t("reviewIt"), handlers.review),
      table.can_deal || table.has_step
        ? button("deal", t("nextDeal"), handlers.deal, table.can_deal, true)
        : button("again", t("newTable"), handlers.newTable, true, true),
    ];
  }
  const isYours = table.turn === 0;
  const hint = !table.challenge && button("hint", t("hint"), handlers.hint, isYours);
  if (table.phase === "bidding") {
    const bid = (amount) =>
      button(`bid${amount}`, amount ? t("bid", amount) : t("noBid"), () => handlers.bid(amount), table.bids.includes(amount), amount > 0);
    return [hint, [0, 1, 2, 3].map(bid)];
  }
  return [
    !table.challenge && button("undo", t("undo"), handlers.undo, table.can_undo),
    hint,
    button("pass", t("pass"), handlers.pass, table.can_pass, isYours && !table.can_play),
    button("play", t("play"), handlers.play, table.can_play, true),
  ];
}

function resultPanel({ result, spring, challenge, level }) {
  const link = `#${new URLSearchParams({ ...result.link, level })}`;
  return html(
    "section",
    { class: `panel result ${result.points > 0 ? "won" : "lost"}`, role: "status" },
    html("h2", {}, t(result.points > 0 ? "won" : "lost"), " ", html("b", {}, signed(result.points))),
    spring && html("p", {}, t("spring")),
    challenge && challengeScores(challenge),
    result.save_failure && html("p", { class: "problem" }, t("notSaved", result.save_failure)),
    html("a", { href: link, target: "_blank", "data-key": "link" }, t("dealLink")),
  );
}

function challengeScores({ deals, games }) {
  const row = (tag, ...cells) => html("tr", {}, cells.map((cell) => html(tag, {}, cell)));
  const [yours, masters] = ["you", "agent"].map((who) => games.reduce((sum, game) => sum + game[who], 0));
  const isOver = games.length === deals && games.at(-1).agent !== null;
  return [
    html(
      "table",
      {},
      row("th", t("yourSeat"), t("player0"), t("master")),
      games.map((game) => row("td", t(game.role), signed(game.you), game.agent === null ? "…" : signed(game.agent))),
      row("th", t("sum"), signed(yours), signed(masters)),
    ),
    isOver && html("p", {}, t(yours > masters ? "challengeWon" : yours < masters ? "challengeLost" : "challengeDrawn")),
  ];
}
