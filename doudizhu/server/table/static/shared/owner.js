// The owner's link, and the note for a browser that has not opened it.
import { fetchJson } from "doudizhu/shared/api.js";
import { tell } from "doudizhu/shared/dialogs.js";
import { html } from "doudizhu/shared/dom.js";
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  youVisit: [
    "You are a visitor here, and this browser has a history of its own. If the table is yours, open the whole link that doudizhu play printed. Your games here come along.",
    "你现在是访客，战绩只属于这个浏览器。如果你是牌桌的主人，请打开 doudizhu play 显示的完整链接，这里打过的对局会一并带过去。",
  ],
});

const KEY = /[#?]owner=([^&]*)/;

export const isOwnerLink = () => KEY.test(location.hash);

/** The browser takes the link's key only once the server has accepted it. */
export async function followOwnerLink() {
  const key = location.hash.match(KEY)?.[1];
  if (key === undefined) return;
  history.replaceState(null, "", location.hash.startsWith("#history") ? "#history" : "#table");
  try {
    localStorage.playerKey = (await fetchJson("owner", { key })).key;
  } catch (refusal) {
    await tell(html("p", {}, refusal.message));
  }
}

/** Where visitors are expected, the note stands only above their history. */
export async function noteVisitor() {
  const { is_owner, expects_visitors } = await fetchJson("owner");
  if (is_owner) return;
  const close = html("button", { "data-text": "ok", onclick: () => note.remove() });
  const note = html("aside", { id: "visitor", class: expects_visitors && "expected" }, html("p", { "data-text": "youVisit" }), close);
  document.querySelector("body > header").after(note);
}
