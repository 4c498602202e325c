import htm from "htm";
import { h } from "preact";

/** Builds elements from a template. Whatever is interpolated becomes text or an attribute's value, never markup. */
export const html = htm.bind(h);

/** @typedef {import("preact").ComponentChildren} Children */

/**
 * Adapts a setter to the input event of a text field.
 * @param {(value: string) => void} set
 */
export function onText(set) {
  return (/** @type {Event} */ event) => set(/** @type {HTMLInputElement} */ (event.currentTarget).value);
}
