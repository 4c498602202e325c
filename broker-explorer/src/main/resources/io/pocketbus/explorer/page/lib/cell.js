import { useLayoutEffect, useState } from "preact/hooks";

/**
 * A value that several components share.
 * @template T
 */
export class Cell {
  /** @type {Set<(value: T) => void>} */
  watchers = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    for (const watcher of [...this.watchers]) watcher(value);
  }

  /**
   * Calls the watcher on each change, until the returned function is called.
   * @param {(value: T) => void} watcher
   */
  watch(watcher) {
    this.watchers.add(watcher);
    return () => void this.watchers.delete(watcher);
  }
}

/**
 * Returns the cell's value, and draws the component again when it changes.
 * @template T
 * @param {Cell<T>} cell
 */
export function useCell(cell) {
  const [, redraw] = useState(cell.value);
  useLayoutEffect(() => cell.watch(redraw), [cell]);
  return cell.value;
}
