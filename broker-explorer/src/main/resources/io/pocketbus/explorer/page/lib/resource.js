import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { ask, revision } from "./api.js";

/** @import { ApiError } from "./api.js" */
/** @import { Params } from "./route.js" */

/**
 * An answer of the API: on its way while it has neither data nor error.
 * @template T
 * @typedef {{ data?: T, error?: ApiError }} Resource
 */

const SHORTEST_REST_MILLIS = 400;
const REST_PER_MILLI_OF_WORK = 10;
const TYPING_PAUSE_MILLIS = 200;

/**
 * Reads from the API, and again when the namespace changes. The longer an answer takes, the more rarely it is asked for.
 * @template T
 * @param {string} operation
 * @param {Params} [params]
 * @returns {Resource<T>}
 */
export function useResource(operation, params) {
  const address = JSON.stringify([operation, params]);
  const [loaded, setLoaded] = useState(/** @type {Resource<T> & { address?: string }} */ ({}));
  useLayoutEffect(() => {
    let attempt = new AbortController();
    let resting = false;
    let stale = false;
    async function load() {
      attempt.abort();
      attempt = new AbortController();
      const { signal } = attempt;
      const started = performance.now();
      resting = true;
      stale = false;
      const outcome = await ask(operation, { params, signal }).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (signal.aborted) return;
      const unreachable = "error" in outcome && outcome.error.status === 0;
      setLoaded((last) => (unreachable && last.address === address ? last : { ...outcome, address }));
      const rest = Math.max(SHORTEST_REST_MILLIS, (performance.now() - started) * REST_PER_MILLI_OF_WORK);
      setTimeout(() => {
        if (signal.aborted) return;
        resting = false;
        if (stale) load();
      }, rest);
    }
    load();
    const unwatch = revision.watch(({ ownDoing }) => {
      stale = true;
      if (ownDoing || !resting) load();
    });
    return () => {
      unwatch();
      attempt.abort();
    };
  }, [address]);
  return loaded.address === address ? loaded : {};
}

/**
 * Posts what the user is typing to an operation that changes nothing. The last answer stays until the next arrives.
 * @template T
 * @param {string} operation
 * @param {Params} params
 * @param {unknown} body nothing is asked while this is undefined
 * @returns {Resource<T>}
 */
export function usePreview(operation, params, body) {
  const [answer, setAnswer] = useState(/** @type {Resource<T>} */ ({}));
  useEffect(() => {
    if (body === undefined) return setAnswer({});
    const attempt = new AbortController();
    const timer = setTimeout(() => {
      ask(operation, { params, body, signal: attempt.signal }).then(
        (data) => setAnswer({ data }),
        (error) => attempt.signal.aborted || setAnswer({ error }),
      );
    }, TYPING_PAUSE_MILLIS);
    return () => {
      clearTimeout(timer);
      attempt.abort();
    };
  }, [JSON.stringify([operation, params, body])]);
  return answer;
}
