// Navigation. The URL's fragment names the page and its parameters, as in "#review?game=1f".
// A page is a folder with page.html and page.js, which exports `show(parameters)` and `redraw()`.
import { html } from "doudizhu/shared/dom.js";

const links = [...document.querySelectorAll("[data-page]")];
const pages = new Map();

/** All markup comes first, since a module looks for its elements as it loads. */
export async function loadPages() {
  const names = links.map((link) => link.dataset.page);
  const markups = await Promise.all(names.map(async (name) => (await fetch(`${name}/page.html`)).text()));
  names.forEach((name, index) => {
    document.body.appendChild(html("main", { id: name, hidden: true })).innerHTML = markups[index];
  });
  await Promise.all(names.map(async (name) => pages.set(name, await import(`doudizhu/${name}/page.js`))));
}

export function goTo(name, parameters) {
  location.hash = parameters ? `${name}?${new URLSearchParams(parameters)}` : name;
  showCurrentPage();
}

let shownFragment = null;

/** A fragment that names no page holds the table's parameters, as a link to a deal does. */
export function showCurrentPage() {
  if (location.hash === shownFragment) return;
  shownFragment = location.hash;
  const fragment = location.hash.slice(1);
  const [first] = fragment.split("?");
  const [name, query] = pages.has(first) ? [first, fragment.slice(first.length)] : ["table", fragment];
  for (const link of links) {
    document.getElementById(link.dataset.page).hidden = link.dataset.page !== name;
    link.ariaCurrent = link.dataset.page === name ? "page" : null;
  }
  pages.get(name).show(Object.fromEntries(new URLSearchParams(query)));
}

/** Rewrites the fragment of the page that is shown, without a new arrival or a step for Back. */
export function replaceFragment(fragment) {
  history.replaceState(null, "", `#${fragment}`);
  shownFragment = location.hash;
}

export function redrawPages() {
  for (const page of pages.values()) page.redraw();
}
