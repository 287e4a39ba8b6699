// What the browser remembers. It may refuse to (private windows, a full quota), and the console
// then works without.

/** @typedef {"localStorage" | "sessionStorage"} Place */

/** @param {string} key */
export function savedKey(key) {
  return `teraleaf.${key}`;
}

/**
 * @param {string} key
 * @param {Place} place
 * @returns {unknown} null if nothing is saved
 */
export function recall(key, place = "localStorage") {
  try {
    return JSON.parse(window[place].getItem(savedKey(key)) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} key
 * @param {unknown} value null to forget
 * @param {Place} place
 */
export function remember(key, value, place = "localStorage") {
  try {
    if (value === null) window[place].removeItem(savedKey(key));
    else window[place].setItem(savedKey(key), JSON.stringify(value));
  } catch (refusal) {
    console.warn(`The browser did not save ${key}.`, refusal);
  }
}
