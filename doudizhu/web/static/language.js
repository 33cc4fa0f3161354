// The choice between English and Chinese, and text in the chosen language.
import { STRINGS } from "doudizhu/strings.js";

let language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

/** The text for `key`, with each {} replaced by the next value. */
export function t(key, ...values) {
  return STRINGS[key][language === "zh" ? 1 : 0].replaceAll("{}", () => values.shift());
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
