// Playing by keyboard. Keys click the page's buttons, so a disabled button also disables its key.

const BUTTONS = {
  P: ["pass", "bid0", "noCall", "noRob", "noDouble"],
  Y: ["call", "rob", "double"],
  H: ["hint"],
  U: ["undo"],
  R: ["review"],
  N: ["reply"],
  1: ["bid1"],
  2: ["bid2"],
  3: ["bid3"],
};
const RANKS = { 0: "T", X: "S", D: "B" };

/** `hand` comes from `handOf`, and `actions` is the element that holds the buttons. */
export function onHandKey(event, { cycleRank, moveFocus, select }, actions) {
  function press(selector) {
    const button = actions.querySelector(`${selector}:enabled`);
    button?.click();
    return Boolean(button);
  }

  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("dialog, input:not([type=checkbox])")) return;
  const key = event.key.toUpperCase();
  if (key === "ENTER") {
    if (event.target.closest("button, a") && !event.target.closest(".hand, nav")) return;
    if (event.target.closest("nav a:not([aria-current])")) return;
    if (!event.repeat) press(".primary:not(.word)");
  } else if (key === "ARROWLEFT" || key === "ARROWRIGHT") moveFocus(key === "ARROWLEFT" ? -1 : 1);
  else if (key === "ESCAPE" || key === "BACKSPACE") select([]);
  else if (key.length > 1 || key === " " || event.repeat) return;
  else {
    if (!BUTTONS[key]?.some((name) => press(`[data-key="${name}"]`))) cycleRank(RANKS[key] ?? key);
    // Drop the focus, so that Enter plays the cards instead of pressing the last clicked button.
    if (!event.target.closest(".hand")) document.activeElement.blur();
  }
  event.preventDefault();
}
