// The choice between English and Chinese, and text in the chosen language.
import { STRINGS } from "doudizhu/shared/strings.js";

let language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

/** Adds a page's own texts. Each is a pair of English and Chinese. */
export function addStrings(strings) {
  const taken = Object.keys(strings).find((key) => key in STRINGS);
  if (taken) throw new Error(`The text "${taken}" is defined twice`);
  Object.assign(STRINGS, strings);
}

export const hasText = (key) => key in STRINGS;

/** The text for `key`, with each {} replaced by the next value. A text that depends on a number is a function of the values. */
export function t(key, ...values) {
  const text = STRINGS[key][language === "zh" ? 1 : 0];
  return (typeof text === "function" ? text(...values) : text).replaceAll("{}", () => values.shift());
}

/** A time in ISO 8601, as the chosen language writes it. A missing one is a dash. */
export function dateOf(time, options = { dateStyle: "medium", timeStyle: "short" }) {
  const date = new Date(time);
  return isNaN(date) ? time || "–" : date.toLocaleString(language, options);
}

export function reasonOf(refusal) {
  return refusal[`error_${language}`] || refusal.error;
}

export function translatePage() {
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  for (const element of document.querySelectorAll("[data-text]")) {
    element.textContent = t(element.dataset.text);
  }
}

export function switchLanguage() {
  language = language === "zh" ? "en" : "zh";
  localStorage.setItem("language", language);
  translatePage();
}
