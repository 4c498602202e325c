import { isoDuration, plainDuration, words } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { entities } from "../lib/stream.js";
import { SelectField, TextField } from "./basics.js";

/** @typedef {Record<string, string | boolean>} Edits */

const UNLIMITED = /^P\d{7,}D/;

/**
 * The settings that a kind of entity has, from the broker's own table.
 * @param {EntityKind} kind
 */
export function useSettings(kind) {
  /** @type {import("../lib/resource.js").Resource<Record<EntityKind, Setting[]>>} */
  const { data } = useResource("settings");
  return data?.[kind] ?? [];
}

/**
 * What the user has typed, as the API takes it. A blank field stands for the default.
 * @param {Setting[]} settings
 * @param {Edits} edits
 */
export function valuesOf(settings, edits) {
  return Object.fromEntries(
    settings.flatMap(({ name, type }) => {
      const typed = edits[name];
      if (typed === undefined) return [];
      return [[name, typed === "" ? null : type === "duration" ? isoDuration(String(typed)) : typed]];
    }),
  );
}

/**
 * @param {Setting} setting
 * @param {SettingValue | undefined} value
 */
function textOf({ type }, value) {
  const text = String(value ?? "");
  return type !== "duration" ? text : UNLIMITED.test(text) ? "" : plainDuration(text);
}

/**
 * A field for each setting. With values it edits an entity, whose fixed settings cannot change.
 * @param {{ settings: Setting[], values?: Record<string, SettingValue>, edits: Edits, onEdit: (edits: Edits) => void }} props
 */
export function SettingsFields({ settings, values, edits, onEdit }) {
  /** @param {Setting} setting */
  function field(setting) {
    const { name, type, choices = [] } = setting;
    const present = values ? values[name] : setting.defaultValue;
    const onChange = (/** @type {string | boolean} */ value) => onEdit({ ...edits, [name]: value });
    const disabled = values !== undefined && setting.fixed;
    if (type === "flag") {
      const checked = edits[name] ?? present;
      return html`
        <label class="check">
          <input type="checkbox" checked=${checked} disabled=${disabled} onChange=${() => onChange(!checked)} />
          <span>${words(name)}${disabled && html` <small class="type">fixed</small>`}</span>
        </label>`;
    }
    const common = { label: words(name), value: edits[name] ?? textOf(setting, present), disabled, onChange };
    if (type === "status")
      return html`<${SelectField} ...${common} choices=${choices.map((each) => [each, words(each)])} />`;
    const placeholder = textOf(setting, setting.defaultValue) || (type === "duration" ? "Unlimited" : "None");
    return html`<${TextField} ...${common} placeholder=${placeholder} list=${type === "entityName" ? "destinations" : undefined} />`;
  }
  return html`
    <div class="field-grid">${settings.filter(({ type }) => type !== "flag").map(field)}</div>
    <p class="muted"><small>Write a length of time as 30 s, 5 min or 1 d 12 h.</small></p>
    <div class="field-grid checks">${settings.filter(({ type }) => type === "flag").map(field)}</div>
    <datalist id="destinations">${entities.value?.map(({ topic, path }) => !topic && html`<option value=${path} />`)}</datalist>`;
}
