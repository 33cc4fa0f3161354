// The review page.
import { showReview } from "doudizhu/review/view.js";
import { fetchJsonLines } from "doudizhu/shared/api.js";
import { playFrom } from "doudizhu/table/page.js";

const [form, output, progress, problem] = ["form", ".output", "progress", ".problem"].map((selector) =>
  document.querySelector(`#review ${selector}`),
);
let redrawReview = () => {};

export function show({ record }) {
  if (record) review(record);
}

export function redraw() {
  redrawReview();
}

async function review(record) {
  if (!progress.hidden) return;
  form.elements.record.value = record;
  output.replaceChildren();
  problem.textContent = "";
  redrawReview = () => {};
  Object.assign(progress, { hidden: false, value: 0 });
  try {
    for await (const line of fetchJsonLines("review", { record })) {
      if (line.review) redrawReview = showReview(output, line.review, (turn) => playFrom(record, turn));
      else progress.value = line.progress;
    }
  } catch (refusal) {
    problem.textContent = refusal.message;
  }
  progress.hidden = true;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  review(form.elements.record.value);
});
