// The keys of this browser's seats. A seat is open in one tab at a time, and a closed tab's seat can be taken up again.
// Over plain HTTP browsers give no locks. So a tab marks its seat in the storage, and answers when another asks about it.

const KEYS_KEPT = 20;
const ANSWER_MILLISECONDS = 1500;
const THIS_TAB = crypto.getRandomValues(new BigUint64Array(1)).join();

const otherTabs = new BroadcastChannel("seats");
const markOf = (key) => `tab at ${key}`;
let heldKey = null;

/** A JSON value in the browser's storage, or null if it is missing or damaged. */
export function readStored(name) {
  try {
    return JSON.parse(localStorage[name]);
  } catch {
    return null;
  }
}

/** The latest first. */
export const recentKeys = () => [readStored("seats")].flat().filter((key) => typeof key === "string");

export const tabKey = () => sessionStorage.seat;

/** Once this tab's seat has been given up elsewhere than at the table. */
export function startAfresh() {
  delete sessionStorage.seat;
  location.reload();
}

/** Takes the seat from any other tab that has it. */
export function holdSeat(key) {
  const others = recentKeys().filter((other) => other !== key && other !== heldKey);
  localStorage.seats = JSON.stringify([key, ...others].slice(0, KEYS_KEPT));
  releaseSeat();
  heldKey = sessionStorage.seat = key;
  localStorage[markOf(key)] = THIS_TAB;
}

function releaseSeat() {
  if (localStorage[markOf(heldKey)] === THIS_TAB) delete localStorage[markOf(heldKey)];
  heldKey = null;
}

/** A mark that nobody answers for is that of a tab which crashed or sleeps. */
export async function isOpenElsewhere(key) {
  if (key === heldKey || !localStorage[markOf(key)]) return false;
  const signal = AbortSignal.timeout(ANSWER_MILLISECONDS);
  const isAnswered = await new Promise((resolve) => {
    signal.onabort = () => resolve(false);
    otherTabs.addEventListener("message", ({ data }) => data.holds === key && resolve(true), { signal });
    otherTabs.postMessage({ asksAbout: key });
  });
  if (!isAnswered) delete localStorage[markOf(key)];
  return isAnswered;
}

/** `listener` runs when another tab has taken this tab's seat. */
export function onSeatTaken(listener) {
  window.addEventListener("storage", () => {
    if (!heldKey || [undefined, THIS_TAB].includes(localStorage[markOf(heldKey)])) return;
    heldKey = null;
    listener();
  });
}

otherTabs.addEventListener("message", ({ data }) => heldKey && data.asksAbout === heldKey && otherTabs.postMessage({ holds: heldKey }));
window.addEventListener("pagehide", releaseSeat);
window.addEventListener("pageshow", ({ persisted }) => persisted && location.reload()); // it has let go of its seat
