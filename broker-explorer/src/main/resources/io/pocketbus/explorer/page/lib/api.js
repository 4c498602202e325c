import { Cell } from "./cell.js";
import { queryOf } from "./route.js";

/** @import { Params } from "./route.js" */

const KEY_ITEM = "pocketbus.key";

/** Counts the changes to the namespace that this tab knows of. Whatever is on the screen reloads when it grows. */
export const revision = new Cell({ count: 0, ownDoing: false });

/** @param {boolean} ownDoing whether the user caused it, and so expects to see it at once */
export function noteChange(ownDoing) {
  revision.set({ count: revision.value.count + 1, ownDoing });
}

/** A request that the server refused, or with status 0, that did not reach it. */
export class ApiError extends Error {
  /**
   * @param {number} status
   * @param {Problem} problem
   */
  constructor(status, problem) {
    super(problem.message);
    this.status = status;
    this.field = problem.field;
    this.position = problem.position;
  }
}

/**
 * Keeps the server's key for this tab alone.
 * @param {string} key
 */
export const rememberKey = (key) => sessionStorage.setItem(KEY_ITEM, key);

export const hasKey = () => sessionStorage.getItem(KEY_ITEM) !== null;

/**
 * @param {string} method
 * @param {string} operation
 * @param {{ params?: Params, body?: unknown, signal?: AbortSignal }} options
 */
async function request(method, operation, { params = {}, body, signal }) {
  const headers = new Headers(body === undefined ? {} : { "Content-Type": "application/json" });
  const key = sessionStorage.getItem(KEY_ITEM);
  // A header cannot carry every character that a key can, but Basic authentication is Base64.
  if (key !== null)
    headers.set("Authorization", `Basic ${btoa(String.fromCharCode(...new TextEncoder().encode(`:${key}`)))}`);
  const init = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetch(`api/${operation}${queryOf(params)}`, init).catch(() => {
    throw new ApiError(0, { message: "The server does not answer. Check that it is still running." });
  });
  if (!response.ok) {
    const unexplained = () => ({ message: `The server answered ${response.status} ${response.statusText}.` });
    throw new ApiError(response.status, await response.json().catch(unexplained));
  }
  return response;
}

/**
 * Calls an operation that changes nothing. One that takes a body is posted.
 * @template T
 * @param {string} operation
 * @param {{ params?: Params, body?: unknown, signal?: AbortSignal }} [options]
 * @returns {Promise<T>}
 */
export async function ask(operation, options = {}) {
  return (await request(options.body === undefined ? "GET" : "POST", operation, options)).json();
}

/**
 * Calls an operation that changes the namespace.
 * @template T
 * @param {"POST" | "PUT" | "PATCH" | "DELETE"} method
 * @param {string} operation
 * @param {Params} [params]
 * @param {unknown} [body]
 * @returns {Promise<T>}
 */
export async function act(method, operation, params, body) {
  const answer = await (await request(method, operation, { params, body })).json();
  noteChange(true);
  return answer;
}

/**
 * Reads an answer that arrives as one JSON value a line.
 * @template T
 * @param {string} operation
 * @param {Params} params
 * @param {AbortSignal} signal
 * @param {(line: T) => void} onLine
 */
export async function readLines(operation, params, signal, onLine) {
  const response = await request("GET", operation, { params, signal });
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let unfinished = "";
  for (let chunk = await reader.read(); !chunk.done && !signal.aborted; chunk = await reader.read()) {
    const lines = (unfinished + chunk.value).split("\n");
    unfinished = lines.pop() ?? "";
    for (const line of lines) {
      const value = JSON.parse(line);
      if (value.problem) throw new ApiError(response.status, value.problem);
      onLine(value);
    }
  }
}

/**
 * Saves an answer as a file. A plain link could not carry the key.
 * @param {string} fileName
 * @param {string} operation
 * @param {Params} [params]
 */
export async function download(fileName, operation, params) {
  const url = URL.createObjectURL(await (await request("GET", operation, { params })).blob());
  Object.assign(document.createElement("a"), { href: url, download: fileName }).click();
  URL.revokeObjectURL(url);
}
