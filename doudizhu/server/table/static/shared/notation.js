// The fields in which a person says how their cards are written.
import { html } from "doudizhu/shared/dom.js";
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  otherNotation: ["Other spellings of cards", "牌的其他写法"],
  jokerSpellings: ["Jokers, small and big (--jokers)", "小王和大王的写法（--jokers）"],
  cardNumbers: ["Card numbers (--numbers)", "牌的数字（--numbers）"],
  "numbers unsaid": ["Not said", "不指定"],
  "numbers douzero": ["douzero: 3 to 14, 17, 20, 30", "douzero：3 到 14、17、20、30"],
  "numbers ranks": ["ranks: 3 to 17", "ranks：3 到 17"],
  "numbers ids": ["ids: 0 to 53, by rank", "ids：0 到 53，按点数排"],
  "numbers ids13": ["ids13: 0 to 53, by suit", "ids13：0 到 53，按花色排"],
});

const NUMBERS = ["", "douzero", "ranks", "ids", "ids13"];

/** Puts the fields at the form's end, under any refusal that names them. */
export function addNotationFields(form) {
  const field = (text, input) => html("label", {}, html("span", { "data-text": text }), input);
  const option = (value) => html("option", { value, "data-text": `numbers ${value || "unsaid"}` });
  const jokers = html("input", { name: "jokers", autocomplete: "off", spellcheck: "false", placeholder: "SJ,BJ" });
  const fields = html("div", { class: "fields halves" }, field("jokerSpellings", jokers), field("cardNumbers", html("select", { name: "numbers" }, NUMBERS.map(option))));
  form.append(html("details", { class: "notation" }, html("summary", { "data-text": "otherNotation" }), fields));
}

/** Opens the fields if they are in use, or if a refusal names one of them. */
export function revealNotation(form, refusal) {
  const isNeeded = Object.keys(notationIn(form)).length > 0 || /--(jokers|numbers)/.test(refusal?.message ?? "");
  form.querySelector(".notation").open ||= isNeeded;
}

/** The keys of a request, without those that are blank. */
export function notationIn(form) {
  return Object.fromEntries(["jokers", "numbers"].map((name) => [name, form.elements[name].value.trim()]).filter(([, value]) => value));
}
