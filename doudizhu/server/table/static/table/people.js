// Who sits in each place. Place 0 is the user's.
import { cardBack, tiles } from "doudizhu/shared/cards.js";
import { ask, tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { signed } from "doudizhu/shared/scores.js";
import { invitationOf } from "doudizhu/table/invitation.js";

export function nameAt({ chairs, has_started }, place) {
  const { name, status } = chairs[place];
  if (place === 0) return t("you");
  if (name !== null) return name || t("friend");
  if (status === "open" && !has_started) return t("freeSeat");
  const isOnlyAgent = chairs[3 - place].name !== null || !has_started;
  return t(isOnlyAgent ? "theAgent" : `player${place}`);
}

/** Of whoever was dealt that hand and gets its points. The chair may be empty by now, or a latecomer's. */
export const holderAt = ({ game }, place) => nameAt({ chairs: game.seats, has_started: true }, place);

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
  const { status, is_away, can_be_freed, wants_next_deal } = table.chairs[place];
  const tag = (key) => html("span", { class: `tag ${key}` }, t(key));
  const button = (key, onclick) => html("button", { "data-key": `${key}${place}`, onclick }, t(key));
  const isOnOffer = table.has_started && !table.is_room_over && status === "open";
  const free = async () => (await ask(html("p", {}, t("room aboutFree", nameAt(table, place))), t("room free"))) && send("free", { place });
  return [
    table.game?.seats[place].has_doubled && tag("doubled"),
    table.invitation && wants_next_deal && tag("ready"),
    ["replaced", "waiting"].includes(status) && tag("agentPlays"),
    is_away && [tag("away"), button("replace", () => send("replace", { place }))],
    can_be_freed && button("room free", free),
    isOnOffer && button("invite", () => tell(invitationOf(table))),
  ];
}
