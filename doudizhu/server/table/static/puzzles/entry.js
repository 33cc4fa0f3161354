// The form for typing in an endgame.
import { begin, fetchStart } from "doudizhu/puzzles/endgames.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { latestOnly } from "doudizhu/shared/latest.js";
import { addNotationFields, notationIn, revealNotation } from "doudizhu/shared/notation.js";
import { goTo } from "doudizhu/shared/pages.js";
import { SEATS } from "doudizhu/shared/seats.js";
import { keepDraft } from "doudizhu/shared/stored.js";

const CATEGORIES = [
  ...["pair", "trio", "trio_with_solo", "trio_with_pair", "solo_chain", "pair_chain", "trio_chain"],
  ...["plane_with_solos", "plane_with_pairs", "four_with_solos", "four_with_pairs", "bomb", "rocket"],
];

const form = document.querySelector("#puzzle-entry");
const requests = latestOnly(redraw);

export { redraw as show };

export function redraw() {
  form.querySelector(".busy").textContent = requests.isBusy ? t("thinking") : "";
  form.querySelector(".problem").textContent = requests.refusal?.message ?? "";
  revealNotation(form, requests.refusal);
}

/** In the list of hands a comma would start another, so those within a field become spaces. */
function typedPuzzle() {
  const fields = new FormData(form);
  const hands = SEATS.map((seat) => fields.get(seat).replace(/[,;，；、]/g, " ").trim());
  const options = { turn: fields.get("turn"), to_beat: fields.get("to_beat"), played_by: fields.get("played_by"), ban: fields.getAll("ban").join() };
  return { hands: hands.join(";").replace(/;$/, ""), ...Object.fromEntries(Object.entries(options).filter(([, value]) => value)), ...notationIn(form) };
}

function checkbox(category) {
  const label = html("span", { "data-text": `category ${category}` });
  return html("label", { class: "check" }, html("input", { type: "checkbox", name: "ban", value: category }), label);
}

fill(form.querySelector("#bans"), CATEGORIES.map(checkbox));
addNotationFields(form);
keepDraft(form, "puzzleDraft");
form.querySelector("details").open = new FormData(form).has("ban");
form.addEventListener("submit", async (event) => {
  event.preventDefault();
  await requests.run(
    () => fetchStart(typedPuzzle()),
    (start) => {
      begin(start);
      if (form.offsetHeight) goTo("puzzles");
    },
  );
  form.querySelector(".problem").scrollIntoView({ block: "nearest" });
});
