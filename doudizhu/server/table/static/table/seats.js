// The keys of this browser's seats. Each tab has one seat, and a closed tab's seat can be taken up again.

const KEYS_KEPT = 20;
const RELOAD_MILLISECONDS = 1500;

const locked = new Set();

/** A JSON value in the browser's storage, or null if it is missing or damaged. */
export function stored(name) {
  try {
    return JSON.parse(localStorage[name]);
  } catch {
    return null;
  }
}

/** The latest first. */
export const recentKeys = () => [stored("seats")].flat().filter((key) => typeof key === "string");

export const tabKey = () => sessionStorage.seat;

/** Once this tab's seat has been given up elsewhere than at the table. */
export function startAfresh() {
  delete sessionStorage.seat;
  location.reload();
}

/** Of a seat's key or an invitation. */
export const tableIdOf = (key) => key.split(".")[0];

export function rememberSeat(key) {
  const others = recentKeys().filter((other) => other !== key && other !== tabKey());
  localStorage.seats = JSON.stringify([key, ...others].slice(0, KEYS_KEPT));
  sessionStorage.seat = key;
  claimSeat(key);
}

/**
 * Resolves to false if another tab has the seat, as when a tab is duplicated.
 * After a reload, the old page may take a moment to let go. Plain HTTP on a network has no locks.
 */
export async function claimSeat(key) {
  // The first request has no time limit, since a busy browser can be slow to grant even a free lock.
  if (!navigator.locks || locked.has(key) || (await lockSeat(key, { ifAvailable: true }))) return true;
  return key === tabKey() && lockSeat(key, { signal: AbortSignal.timeout(RELOAD_MILLISECONDS) });
}

/** Without the seats that other tabs of this browser hold. */
export async function withoutOpenSeats(seats) {
  const { held = [] } = (await navigator.locks?.query()) ?? {};
  return seats.filter(({ key }) => locked.has(key) || !held.some(({ name }) => name === `seat-${key}`));
}

function lockSeat(key, options) {
  return new Promise((resolve) => {
    const holdForever = (lock) => {
      resolve(Boolean(lock));
      return lock && new Promise(() => locked.add(key));
    };
    navigator.locks.request(`seat-${key}`, options, holdForever).catch(() => resolve(false));
  });
}
