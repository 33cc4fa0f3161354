// An invitation to a room: the link and QR code that a player passes on, and what a guest is told and asked.
import { BRIEFLY, fetchJson, onReconnect } from "doudizhu/shared/api.js";
import { ask } from "doudizhu/shared/dialogs.js";
import { fill, html, svg } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { preferences } from "doudizhu/table/setup.js";

const PAGE = location.origin + location.pathname;
const PAGE_QUERY = new URLSearchParams({ page: PAGE });
const QUIET_ZONE = 4;

/** The request for one invitation's links, and which of them is shown. */
let offer = null;
onReconnect(() => (offer = null)); // the server may have been started again with another address

/** It fills itself once the server has answered. */
export function invitationOf({ invitation: code }) {
  if (offer?.code !== code) offer = { code, shown: 0, request: fetchJson(`invitations/${code}/links?${PAGE_QUERY}`, null, BRIEFLY) };
  const [own, root] = [offer, html("div", { class: "invitation" })];
  const draw = () => fill(root, own.links.length ? withAddress(own, draw) : withoutAddress(code));
  if (own.links) return draw();
  own.request.then(
    (links) => (own.links = links) && draw(),
    (refusal) => fill(root, html("p", { class: "problem" }, refusal.message)),
  );
  return root;
}

function withAddress(own, redraw) {
  const { link, qr_code } = own.links[own.shown];
  const option = (one, index) => html("option", { selected: index === own.shown }, new URL(one.link).host);
  function onchange({ target }) {
    const root = target.closest(".invitation");
    own.shown = target.selectedIndex;
    redraw();
    root.querySelector("select").focus();
  }
  return [
    qrCode(qr_code),
    html(
      "div",
      {},
      html("h2", {}, t("invitation")),
      linkField(link),
      html("p", { class: "small" }, t("invite scan", new URL(link).host)),
      own.links.length > 1 && html("label", { class: "small" }, t("invite address"), html("select", { onchange }, own.links.map(option))),
    ),
  ];
}

function withoutAddress(code) {
  const remedy = html("p", { class: "small" }, t("invite remedy"));
  return html("div", {}, html("h2", {}, t("invite noAddress")), remedy, linkField(`${PAGE}#join=${code}`));
}

function linkField(value) {
  const field = html("input", { readonly: true, value, "aria-label": t("invitation"), onfocus: () => field.select() });
  const copy = ({ target }) => {
    field.select();
    if (document.execCommand("copy")) target.textContent = t("copied"); // plain HTTP has no clipboard API
  };
  return html("div", { class: "buttons" }, field, html("button", { type: "button", "data-key": "copy", onclick: copy }, t("copy")));
}

function qrCode(rows) {
  const size = rows.length + 2 * QUIET_ZONE;
  const squares = rows.flatMap((row, y) => [...row].map((bit, x) => (bit === "1" ? `M${x + QUIET_ZONE} ${y + QUIET_ZONE}h1v1h-1z` : "")));
  const attributes = { class: "qr-code", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": t("invite qrCode") };
  return svg("svg", attributes, svg("path", { d: squares.join("") }));
}

/**
 * Resolves to what the server tells this person of it, or throws its refusal.
 *
 * A browser has a key for each address, so a host who plays at 127.0.0.1 is a stranger at the link's address. On the
 * server's own machine the page therefore first goes there, with the address that it came `from`. Anybody who has no
 * seat there either is sent back, marked as a `guest`.
 */
export async function readInvitation(code, { from, guest }) {
  const invitation = await fetchJson(`invitations/${encodeURIComponent(code)}`, null, BRIEFLY);
  if (invitation.key || guest) return invitation;
  const go = (url, mark) => new Promise(() => location.replace(`${url}#${new URLSearchParams({ join: code, ...mark })}`));
  if (from && (await isOwnAddress(code, from))) return go(from, { guest: 1 });
  const { local_url } = await fetchJson(`detour?${PAGE_QUERY}`, null, BRIEFLY);
  return local_url ? go(local_url, { from: PAGE }) : invitation;
}

/** So that no link can use this page to lead to another site. */
async function isOwnAddress(code, url) {
  const links = await fetchJson(`invitations/${encodeURIComponent(code)}/links?${PAGE_QUERY}`, null, BRIEFLY);
  return links.some(({ link }) => link.split("#")[0] === url);
}

/** Resolves to nothing if the guest declines. */
export async function askForName({ people, deals, played, auction, name }, problem) {
  const names = people.map((one) => one || t("friend"));
  const facts = [
    t("invite seated", names.join(", ")),
    deals && (played ? t("roomAt", played, deals) : t("invite deals", deals)),
    auction && t(auction === "rob" ? "byRobbing" : "byPoints"),
  ];
  const value = name || preferences.name;
  const field = html("input", { name: "name", maxlength: 20, autocomplete: "nickname", required: true, pattern: ".*\\S.*", value });
  const content = [
    html("h2", {}, t("invite from", names[0])),
    html("p", {}, facts.filter(Boolean).join(" · ")),
    html("label", {}, t("yourName"), field),
    problem && html("p", { class: "problem" }, problem),
    html("p", { class: "small" }, name === null ? t("invite trying", names[0]) : t("invite back")),
  ];
  return (await ask(content, t("sitDown"))) && field.value;
}
