// A hand, and selecting from it by click, drag or keyboard.
import { cardFace, cardName } from "doudizhu/shared/cards.js";
import { fill, html, keepingFocus } from "doudizhu/shared/dom.js";

const MAX_CARDS_PER_PHONE_ROW = 11;

/** Makes `root`, an element of class "hand", show cards that can be selected. */
export function handOf(root) {
  let cards = [];
  let selected = new Set();
  let drag = null;

  const selection = () => cards.filter((card) => selected.has(card));

  function select(chosen) {
    selected = new Set(chosen);
    for (const button of root.children) button.ariaPressed = selected.has(button.dataset.key);
  }

  function show(hand) {
    if (hand.join() !== cards.join()) {
      cards = hand;
      const count = cards.length;
      root.style.setProperty("--count", count);
      root.style.setProperty("--phone-count", count > MAX_CARDS_PER_PHONE_ROW ? Math.ceil(count / 2) : count);
      keepingFocus(() => fill(root, cards.map(cardButton)));
    }
    for (const button of root.children) button.ariaLabel = cardName(button.dataset.key);
    select(selection());
  }

  function cardButton(card, index) {
    const vars = { offset: index - (cards.length - 1) / 2 };
    return html("button", { "data-key": card, tabindex: index ? -1 : 0, vars }, cardFace(card));
  }

  /** Selects one more card of this rank. If all are already selected, deselects them. */
  function cycleRank(rank) {
    const ofRank = cards.filter((card) => card[0] === rank);
    const next = ofRank.find((card) => !selected.has(card));
    select(next ? [...selected, next] : selection().filter((card) => !ofRank.includes(card)));
  }

  function moveFocus(step) {
    const index = cards.indexOf(document.activeElement.dataset.key);
    const next = index < 0 ? Math.min(step, 0) : (index + step) % cards.length;
    [...root.children].at(next)?.focus();
  }

  function indexAt({ clientX, clientY }) {
    return cards.indexOf(document.elementFromPoint(clientX, clientY)?.closest(".hand button")?.dataset.key);
  }

  /** Selects the cards from the drag's start to `index`, or deselects them if it began on a selected card. */
  function dragTo(index) {
    const range = cards.slice(Math.min(drag.first, index), Math.max(drag.first, index) + 1);
    const selects = !drag.before.includes(cards[drag.first]);
    select(selects ? [...drag.before, ...range] : drag.before.filter((card) => !range.includes(card)));
  }

  root.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || indexAt(event) < 0) return;
    drag = { first: indexAt(event), before: selection() };
    dragTo(drag.first);
  });
  root.addEventListener("pointermove", (event) => drag && indexAt(event) >= 0 && dragTo(indexAt(event)));
  for (const end of ["pointerup", "pointercancel"]) window.addEventListener(end, () => (drag = null));

  // A click with no pointer comes from the space bar or a screen reader.
  root.addEventListener("click", (event) => {
    const card = event.target.closest("button")?.dataset.key;
    if (event.detail > 0 || !card) return;
    select(selected.has(card) ? selection().filter((other) => other !== card) : [...selected, card]);
  });

  return { show, select, selection, cycleRank, moveFocus };
}
