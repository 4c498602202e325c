// The tab's one connection, over which the server pushes the namespace, its entities and the live list.
import { ApiError, noteChange, readLines } from "./api.js";
import { Cell } from "./cell.js";
import { queryOf, route } from "./route.js";

const RETRY_MILLIS = 1000;
const LONGEST_STALE_MILLIS = 2000;

export const connection = new Cell(/** @type {"connecting" | "open" | "lost" | "needsKey"} */ ("connecting"));
export const namespace = new Cell(/** @type {Namespace | undefined} */ (undefined));
export const entities = new Cell(/** @type {Entity[] | undefined} */ (undefined));
export const live = new Cell(/** @type {Live | undefined} */ (undefined));

const byName = new Intl.Collator(undefined, { numeric: true });
let current = new AbortController();
let currentQuery = "";
let lastNoted = 0;

function wantedParams() {
  const { view, params } = route.value;
  return view === "live" ? { live: "true", only: params.only, text: params.text, limit: params.limit } : {};
}

/**
 * @param {Frame} frame
 * @param {Map<string, Entity>} known
 */
function apply(frame, known) {
  const countsMoved =
    frame.namespace && JSON.stringify(frame.namespace.counts) !== JSON.stringify(namespace.value?.counts);
  if (frame.namespace) namespace.set(frame.namespace);
  if (frame.live) live.set(frame.live);
  if (frame.changed) {
    for (const path of frame.removed ?? []) known.delete(path);
    for (const entity of frame.changed) known.set(entity.path, entity);
    entities.set([...known.values()].sort((a, b) => byName.compare(a.path, b.path)));
  }
  // Some changes move no count, such as a fault that strikes or a session that is accepted.
  if (countsMoved || frame.changed || performance.now() - lastNoted > LONGEST_STALE_MILLIS) {
    lastNoted = performance.now();
    noteChange(false);
  }
  if (connection.value !== "open") connection.set("open");
}

/** Connects anew, and keeps trying until the server answers. */
export async function connect() {
  current.abort();
  // A browser allows six connections to a server, so a tab that nobody sees gives its own back.
  if (document.hidden) return;
  current = new AbortController();
  const { signal } = current;
  const params = wantedParams();
  currentQuery = queryOf(params);
  const known = new Map();
  const failure = await readLines("stream", params, signal, (/** @type {Frame} */ frame) => apply(frame, known)).catch(
    (error) => error,
  );
  if (signal.aborted) return;
  const needsKey = failure instanceof ApiError && failure.status === 401;
  connection.set(needsKey ? "needsKey" : "lost");
  if (!needsKey) setTimeout(() => signal.aborted || connect(), RETRY_MILLIS);
}

document.addEventListener("visibilitychange", connect);
route.watch(() => queryOf(wantedParams()) === currentQuery || connect());
