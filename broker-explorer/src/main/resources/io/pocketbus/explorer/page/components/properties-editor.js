import { html, onText } from "../lib/html.js";
import { Button } from "./basics.js";

/** @typedef {TypedValue & { name: string }} PropertyRow */

/** The types that can be chosen, each with an example. */
export const MESSAGE_TYPES = {
  string: "text",
  int: "42",
  long: "42",
  double: "3.14",
  boolean: "true",
  timestamp: "2030-01-31T12:00:00Z",
  duration: "PT5M",
  uuid: "0f8fad5b-d9cb-469f-a165-70867728950e",
  decimal: "19.99",
  uri: "https://example.com/",
};

/**
 * @param {TypedValues} [properties]
 * @returns {PropertyRow[]}
 */
export const rowsOf = (properties = {}) => Object.entries(properties).map(([name, typed]) => ({ name, ...typed }));

/**
 * Leaves out the rows that are still blank.
 * @param {PropertyRow[]} rows
 * @returns {TypedValues}
 */
export const propertiesOf = (rows) =>
  Object.fromEntries(rows.filter((row) => row.name || row.value).map(({ name, ...typed }) => [name, typed]));

/** @param {{ rows: PropertyRow[], types?: Record<string, string>, onChange: (rows: PropertyRow[]) => void }} props */
export function PropertiesEditor({ rows, types = MESSAGE_TYPES, onChange }) {
  /** @type {(row: PropertyRow, part: keyof PropertyRow) => (event: Event) => void} */
  const edit = (row, part) =>
    onText((text) => onChange(rows.map((each) => (each === row ? { ...row, [part]: text } : each))));
  const repeated = (/** @type {PropertyRow} */ row) => row.name && rows.find(({ name }) => name === row.name) !== row;
  return html`
    <fieldset class="properties-editor">
      <legend>Properties</legend>
      ${rows.map(
        (row) => html`
        <div>
          <input aria-label="Property name" placeholder="Name" value=${row.name} onInput=${edit(row, "name")}
            ref=${(/** @type {HTMLInputElement | null} */ input) => input?.setCustomValidity(repeated(row) ? "Another property has this name." : "")} />
          <select aria-label="Property type" value=${row.type} onChange=${edit(row, "type")}>
            ${[...new Set([...Object.keys(types), row.type])].map((type) => html`<option>${type}</option>`)}
          </select>
          <input aria-label="Property value" placeholder=${types[row.type]} value=${row.value} onInput=${edit(row, "value")} />
          <${Button} icon="close" kind="plain" label="Remove property" onClick=${() => onChange(rows.filter((each) => each !== row))} />
        </div>`,
      )}
      <${Button} icon="plus" onClick=${() => onChange([...rows, { name: "", type: "string", value: "" }])}>Add property<//>
    </fieldset>`;
}
