// Building elements. Children are only ever nodes or text, so no input becomes markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "vars") {
      for (const [key, number] of Object.entries(value)) element.style.setProperty(`--${key}`, number);
    } else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export function html(tag, attributes = {}, ...children) {
  return build(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** Runs `redraw`, then restores the focus to the element with the same `data-key`. */
export function keepingFocus(redraw) {
  const key = document.activeElement?.dataset?.key;
  const page = document.activeElement?.closest("main, dialog") ?? document;
  redraw();
  if (key) page.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}
