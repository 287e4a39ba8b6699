// Where the user is, and what pages hand to each other.

import { Store } from "./store.js";

/**
 * @typedef {{ page: string, parameters: URLSearchParams }} Route
 * @typedef {{ sql: string, database?: string | null }} Statement
 * @typedef {Statement & { json: string, analyzed: boolean }} Plan `analyzed` if the statement ran
 */

/** The address's hash, as in #storage?table=trade. */
export const route = new Store(currentRoute());
addEventListener("hashchange", () => route.set(currentRoute()));

/** A statement on its way to the editor. */
export const statementToEdit = new Store(/** @type {Statement | null} */ (null));

/** What the Profile page shows. */
export const shownPlan = new Store(/** @type {Plan | null} */ (null));

/** @returns {Route} */
function currentRoute() {
  const [page, ...parameters] = location.hash.slice(1).split("?");
  return { page: page || "query", parameters: new URLSearchParams(parameters.join("?")) };
}

/**
 * @param {string} page
 * @param {Record<string, string>} [parameters]
 */
export function link(page, parameters) {
  return parameters ? `#${page}?${new URLSearchParams(parameters)}` : `#${page}`;
}

/**
 * Adds a statement to the editor's text and selects it, without running it.
 * @param {string} sql
 * @param {string | null} [database]
 */
export function openInEditor(sql, database) {
  statementToEdit.set({ sql, database });
  location.hash = link("query");
}

/** @param {Plan} plan */
export function showPlan(plan) {
  shownPlan.set(plan);
  location.hash = link("profile");
}
