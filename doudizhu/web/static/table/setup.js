// The dialog for a new table, and the choices that it remembers.
import { fetchJson } from "doudizhu/shared/api.js";
import { fill, html } from "doudizhu/shared/dom.js";

const dialog = document.querySelector("#setup");
const fields = dialog.querySelector("form").elements;

export const preferences = {
  challenge: "0",
  role: "bid",
  open_hands: false,
  counter: true,
  quick: false,
  ...JSON.parse(localStorage.getItem("preferences")),
};

export async function loadLevels() {
  const { levels, default: usual } = await fetchJson("levels");
  fill(fields.level, levels.map((level) => html("option", { value: level, "data-text": level })));
  // When the server's default level changes (`play --agent`), it overrides the saved level.
  if (preferences.usual !== usual || !levels.includes(preferences.level)) preferences.level = usual;
  preferences.usual = usual;
}

export function offeredLevel(level) {
  return [...fields.level.options].some((option) => option.value === level) ? level : preferences.level;
}

export function chosenSetup() {
  const { role, level, open_hands } = preferences;
  const challenge = Number(preferences.challenge);
  return challenge ? { level, challenge } : { role, level, open_hands };
}

const valueName = (field) => (field.type === "checkbox" ? "checked" : "value");
const namedFields = () => [...fields].filter((field) => field.name);

function updateFieldsForMode() {
  const isChallenge = fields.challenge.value !== "0";
  fields.role.disabled = fields.open_hands.disabled = isChallenge;
  dialog.querySelector("#about-challenge").hidden = !isChallenge;
}

/** Shows the dialog. Resolves to true if the user pressed Deal, and to false if they cancelled. */
export function askForSetup() {
  for (const field of namedFields()) field[valueName(field)] = preferences[field.name];
  updateFieldsForMode();
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      const starts = dialog.returnValue === "start";
      if (starts) for (const field of namedFields()) preferences[field.name] = field[valueName(field)];
      localStorage.setItem("preferences", JSON.stringify(preferences));
      resolve(starts);
    };
  });
}

fields.challenge.addEventListener("change", updateFieldsForMode);
