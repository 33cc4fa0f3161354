// Entering cards: a text field that takes any notation, and a keypad that writes into it.
import { fetchJson } from "doudizhu/shared/api.js";
import { cardName, HIGH_TO_LOW, shortName } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";

const RANKS = [...HIGH_TO_LOW].reverse();

export const DECK = RANKS.map((rank) => rank.repeat("SB".includes(rank) ? 1 : 4)).join("");

/** As people write them, and as the server reads them in any notation. */
export const spelled = (letters) => [...letters].map(cardName).join(" ");

export const without = (letters, taken) => [...taken].reduce((rest, rank) => rest.replace(rank, ""), letters);

/** `letters` are the ranks in `input`, or null while its text is no cards. Only the server reads text. */
export function cardField(input, notation, changed) {
  let reading = Promise.resolve();
  const field = {
    input,
    letters: "",

    set(letters) {
      field.letters = letters;
      input.value = spelled(letters);
      changed();
    },

    read() {
      const cards = input.value;
      reading = fetchJson("board/cards", { cards, ...notation() })
        .catch(() => ({ cards: null }))
        .then((answer) => {
          if (input.value !== cards) return;
          field.letters = answer.cards;
          changed();
        });
    },

    /** Changes the letters, once what was typed has been read. */
    async edit(change) {
      await reading;
      field.set(change(field.letters ?? ""));
    },
  };
  input.addEventListener("input", field.read);
  return field;
}

/** Each key shows how many of its rank are `available`. The keys are for touch, so Tab skips them. */
export function drawKeypad(root, field, available) {
  const key = (name, label, change, isEnabled, ...content) => {
    const keepFocus = (event) => event.preventDefault();
    const events = { onmousedown: keepFocus, onclick: () => field.edit(change) };
    return html("button", { type: "button", tabindex: -1, "data-rank": name, "aria-label": label, disabled: !isEnabled, ...events }, content);
  };
  const rankKey = (rank) => {
    const count = available.split(rank).length - 1;
    return key(rank, cardName(rank), (letters) => letters + rank, count > 0, html("b", {}, shortName(rank)), html("small", {}, count || "·"));
  };
  const erase = key("erase", t("boardErase"), (letters) => letters.slice(0, -1), field.input.value !== "", "⌫");
  fill(root, RANKS.map(rankKey), erase).ariaLabel = t("boardKeypad");
}
