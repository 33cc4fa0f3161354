// Who sits in each place, and the invitation for friends. Place 0 is the user's.
import { cardBack, tiles } from "doudizhu/shared/cards.js";
import { tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { signed } from "doudizhu/shared/scores.js";
import { settings } from "doudizhu/table/setup.js";

export function nameAt({ chairs, has_started }, place) {
  const { name, status } = chairs[place];
  if (place === 0) return t("you");
  if (name !== null) return name || t("friend");
  return t(status === "open" && !has_started ? "freeSeat" : `player${place}`);
}

export function playerInfo(table, place, send) {
  const seats = table.game?.seats;
  const { role, cards_left, hand } = seats?.[place] ?? {};
  const side = role && (role === "landlord" ? "landlord" : "peasant");
  const isPartner = place > 0 && side === "peasant" && seats[0].role !== "landlord";
  const count = html("b", { class: cards_left <= 2 && "few", "aria-label": t("cardsLeft", cards_left) }, cards_left);
  const { name, total } = table.chairs[place];
  return [
    html("span", { class: `role-badge ${side}`, "aria-hidden": "true" }, { landlord: "主", peasant: "农" }[side] ?? "?"),
    html(
      "div",
      { class: "player", title: name },
      html("b", {}, nameAt(table, place)),
      html("span", {}, side && t(isPartner ? "partner" : side)),
      html("span", {}, t("total", signed(total))),
    ),
    place > 0 && seats && cardBack(count),
    html("div", { class: "seat-notes" }, notes(table, place, send)),
    place > 0 && hand && tiles(hand.map(([rank]) => rank).reverse().join("")),
  ];
}

function notes(table, place, send) {
  const { status, is_away, wants_next_deal } = table.chairs[place];
  const tag = (key) => html("span", { class: `tag ${key}` }, t(key));
  const button = (key, onclick) => html("button", { "data-key": `${key}${place}`, onclick }, t(key));
  const isOnOffer = place > 0 && table.has_started && ["open", "replaced"].includes(status);
  return [
    table.game?.seats[place].has_doubled && tag("doubled"),
    table.invitation && wants_next_deal && tag("ready"),
    ["replaced", "waiting"].includes(status) && tag("agentPlays"),
    is_away && [tag("away"), button("replace", () => send("replace", { place }))],
    isOnOffer && button("invite", () => tell(invitationOf(table))),
  ];
}

export function invitationOf({ invitation }) {
  const isLoopback = /^(localhost|127\..*|\[::1\])$/.test(location.hostname);
  const address = (isLoopback && settings.public_url) || location.origin + location.pathname;
  const link = html("input", { readonly: true, value: `${address}#join=${invitation}`, "aria-label": t("invitation") });
  link.onfocus = () => link.select();
  const copy = ({ target }) => {
    link.select();
    if (document.execCommand("copy")) target.textContent = t("copied"); // plain HTTP has no clipboard API
  };
  return html(
    "div",
    { class: "invitation" },
    html("h2", {}, t("invitation")),
    html("div", { class: "buttons" }, link, html("button", { type: "button", "data-key": "copy", onclick: copy }, t("copy"))),
    isLoopback && !settings.public_url && html("p", { class: "small" }, t("onlyLocal")),
  );
}
