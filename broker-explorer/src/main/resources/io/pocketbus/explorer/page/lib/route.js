// The address holds all that says what is on the screen, so that every view survives a reload.
import { Cell, useCell } from "./cell.js";

/** @typedef {Record<string, string | undefined>} Params */
/** @typedef {{ view: string, params: Params }} Route */

/** @returns {Route} */
function read() {
  const [, view, query] = /^#\/([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  return { view: view || "live", params: Object.fromEntries(new URLSearchParams(query)) };
}

export const route = new Cell(read());
addEventListener("hashchange", () => route.set(read()));

export const useRoute = () => useCell(route);

/**
 * Writes the parameters that have a value as a query, with its question mark.
 * @param {Params} params
 */
export function queryOf(params) {
  const pairs = Object.entries(params).flatMap(([name, value]) => (value ? [[name, value]] : []));
  return pairs.length === 0 ? "" : `?${new URLSearchParams(pairs)}`.replaceAll("%2F", "/");
}

/**
 * The address of a view.
 * @param {string} view
 * @param {Params} [params]
 */
export const linkTo = (view, params = {}) => `#/${view}${queryOf(params)}`;

/**
 * The address of the present view with some parameters changed.
 * @param {Params} changes
 */
export const linkWith = (changes) => linkTo(route.value.view, { ...route.value.params, ...changes });

/**
 * The address of an entity, or of the tab that shows its dead letters if the path names them.
 * @param {string} entityPath
 */
export function entityLink(entityPath) {
  const [, path = entityPath, transfer] = /^(.*?)(\/\$transfer)?\/\$deadletterqueue$/i.exec(entityPath) ?? [];
  const tab = transfer ? "transferDeadLettered" : "deadLettered";
  return linkTo("entity", { path, tab: path === entityPath ? undefined : tab });
}

/**
 * The address that opens a message beside the present view; without an id, the one that closes it.
 * @param {string} [messageId]
 * @param {{ entityPath?: string, sequenceNumber?: string, event?: string }} [which] its copy or its sending
 */
export const messageLink = (messageId, { entityPath, sequenceNumber, event } = {}) =>
  linkWith({ message: messageId, at: entityPath, number: sequenceNumber, event });

/** @param {string} link */
export function go(link) {
  location.hash = link;
  // The browser reports the change only later, and a dialog that closes meanwhile would amend the old address.
  route.set(read());
}

/**
 * Changes parameters without adding to the browser's history.
 * @param {Params} changes
 */
export function amend(changes) {
  history.replaceState(null, "", linkWith(changes));
  route.set(read());
}
