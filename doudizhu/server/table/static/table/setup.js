// The dialog for a new table, and the choices that it remembers.
import "doudizhu/table/strings.js";
import { BRIEFLY, fetchJson } from "doudizhu/shared/api.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { isNumberedLevel, levelName } from "doudizhu/shared/labels.js";
import { t } from "doudizhu/shared/language.js";
import { readStored } from "doudizhu/table/seats.js";

const dialog = document.querySelector("#setup");
const fields = dialog.querySelector("form").elements;
const namedFields = [...fields].filter((field) => field.name);
const valueName = (field) => (field.type === "checkbox" ? "checked" : "value");

/** What the server offers. */
export const settings = await fetchJson("settings");

export const EASIEST = "level1";
const STRONGEST = "search";

/** Whether `play --agent` has named an opponent. Without the option, the server's default is the strongest. */
export const hasNamedAgent = settings.defaults.level !== STRONGEST;

/** Those that are on or off, and take effect at once. */
export const OPTIONS = ["counter", "auto_pass", "sound"];

export const preferences = {
  challenge: "0",
  friends: "0",
  deals: "6",
  name: "",
  role: "bid",
  open_hands: false,
  counter: true,
  auto_pass: false,
  sound: false,
  quick: false,
  ...settings.defaults,
  ...(!hasNamedAgent && { level: settings.suggested_level ?? EASIEST }),
};

function listLevels() {
  const option = (level) => html("option", { value: level }, levelName(level));
  const group = (label, belongs) => html("optgroup", { label: t(label) }, settings.levels.filter(belongs).map(option));
  fill(fields.level, group("evenLevels", isNumberedLevel), group("otherAgents", (level) => !isNumberedLevel(level)));
}

function offerSuggestedLevel() {
  const level = settings.suggested_level;
  const choose = html("button", { type: "button", onclick: () => (fields.level.value = level) }, level && levelName(level));
  fill(dialog.querySelector("#suggestion"), level ? [t("suggestedLevel"), choose] : t("noSuggestion"));
}

function fits(field, value) {
  if (field.options) return [...field.options].some((option) => option.value === value);
  if (field.type === "number") return Number.isInteger(+value) && +value >= field.min && +value <= field.max;
  return field.type === "checkbox" ? typeof value === "boolean" : typeof value === "string" && value.length <= field.maxLength;
}

/** When a default of the server has changed, as by `play --agent`, it overrides the saved choice. */
function restorePreferences() {
  const saved = readStored("preferences") ?? {};
  for (const field of namedFields) {
    const { name } = field;
    if (fits(field, saved[name]) && saved.defaults?.[name] === settings.defaults[name]) preferences[name] = saved[name];
  }
  for (const name of OPTIONS) if (typeof saved[name] === "boolean") preferences[name] = saved[name];
}

export const hasPreferences = () => readStored("preferences") !== null;

export function savePreferences() {
  localStorage.preferences = JSON.stringify({ ...preferences, friends: "0", defaults: settings.defaults });
}

/** For free play alone, which is also what follows a linked or reviewed deal. A `level` that is not on offer is ignored. */
export function plainSetup(level) {
  const { role, auction, quick } = preferences;
  return { role, auction, quick, level: settings.levels.includes(level) ? level : preferences.level };
}

export function chosenSetup() {
  const [challenge, friends, deals] = [preferences.challenge, preferences.friends, preferences.deals].map(Number);
  const { name, open_hands } = preferences;
  return { ...plainSetup(), ...(challenge ? { challenge } : friends ? { friends, deals, name } : { open_hands }) };
}

function showFieldsThatApply() {
  const isChallenge = fields.challenge.value !== "0";
  const hasFriends = !isChallenge && fields.friends.value !== "0";
  const applies = {
    friends: !isChallenge,
    name: hasFriends,
    deals: hasFriends,
    role: !isChallenge,
    auction: !isChallenge && fields.role.value === "bid",
    open_hands: !isChallenge && !hasFriends,
  };
  for (const [name, isShown] of Object.entries(applies)) {
    fields[name].closest("label").hidden = !isShown;
    fields[name].disabled = !isShown; // or a hidden field could still be required
  }
  dialog.querySelector("#about-challenge").hidden = !isChallenge;
}

/** Shows the dialog. Resolves to true if the user pressed Deal, and to false if they cancelled. */
export async function askForSetup(warning) {
  Object.assign(settings, await fetchJson("settings", null, BRIEFLY).catch(() => null)); // for a fresh suggestion
  listLevels();
  offerSuggestedLevel();
  for (const field of namedFields) field[valueName(field)] = preferences[field.name];
  showFieldsThatApply();
  fill(dialog.querySelector("#leave-warning"), warning && t(warning));
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => (dialog.onclose = resolve));
  if (dialog.returnValue !== "start") return false;
  for (const field of namedFields) if (!field.disabled) preferences[field.name] = field[valueName(field)];
  savePreferences();
  return true;
}

listLevels();
restorePreferences();
dialog.addEventListener("change", showFieldsThatApply);
