import { useEffect, useRef, useState } from "preact/hooks";
import { useCell } from "../lib/cell.js";
import { clockTime, date, ownerOf, relative, shortPath } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { entityLink } from "../lib/route.js";
import { namespace } from "../lib/stream.js";
import { term } from "../lib/vocabulary.js";
import { Icon } from "./icon.js";

/** @import { Children } from "../lib/html.js" */
/** @import { IconName } from "./icon.js" */
/** @import { Resource } from "../lib/resource.js" */

/** @param {{ name: string, children?: Children }} props */
export function Badge({ name, children }) {
  const { label, tone } = term(name);
  return html`<span class="badge ${tone}">${label}${children}</span>`;
}

/**
 * A button, or with an address, a link that looks like one. Without children it shows only its icon.
 * @param {{ icon?: IconName, kind?: string, label?: string, href?: string, children?: Children }} props
 */
export function Button({ icon, kind = "", label, children, ...rest }) {
  const tag = rest.href ? "a" : "button";
  return html`
    <${tag} type=${rest.href ? undefined : "button"} class="button ${kind} ${children ? "" : "square"}"
      aria-label=${label} title=${label} ...${rest}>
      ${icon && html`<${Icon} name=${icon} />`}${children}
    <//>`;
}

/** @param {{ title: Children, about?: Children, children?: Children }} props */
export function Heading({ title, about, children }) {
  return html`
    <header class="heading">
      <div><h1>${title}</h1>${about && html`<p>${about}</p>`}</div>
      <div class="actions">${children}</div>
    </header>`;
}

/** @param {{ icon: IconName, title: string, action?: Children, children?: Children }} props */
export function Empty({ icon, title, action, children }) {
  return html`<div class="empty"><${Icon} name=${icon} /><h2>${title}</h2><p>${children}</p>${action}</div>`;
}

/** @param {{ tone?: Tone, children: Children }} props */
export function Notice({ tone = "bad", children }) {
  return html`
    <div class="notice ${tone}" role=${tone === "bad" ? "alert" : "status"}>
      <${Icon} name="warning" /><div>${children}</div>
    </div>`;
}

export const Loading = () => html`<p class="loading" role="status">Loading…</p>`;

/**
 * Shows what has been loaded, or why it has not.
 * @template T
 * @param {Resource<T>} resource
 * @param {(data: T) => Children} show
 */
export function whenLoaded({ data, error }, show) {
  if (error) return html`<${Notice}>${error.message}<//>`;
  return data === undefined ? html`<${Loading} />` : show(data);
}

/**
 * A link to an entity or its dead letters. A brief one names only the entity.
 * @param {{ path: string, brief?: boolean }} props
 */
export function EntityLink({ path, brief }) {
  return html`<a class="path" href=${entityLink(path)} title=${path}>${shortPath(brief ? ownerOf(path) : path)}</a>`;
}

/**
 * An instant as its distance from the namespace's present.
 * @param {{ instant: string }} props
 */
export function When({ instant }) {
  const now = useCell(namespace)?.now ?? instant;
  return html`<time datetime=${instant} title="${date(instant)}, ${clockTime(instant)}">${relative(instant, now)}</time>`;
}

/**
 * A search field that reports its text once the user pauses.
 * @param {{ value?: string, label: string, onSearch: (text: string) => void }} props
 */
export function SearchField({ value = "", label, onSearch }) {
  const [text, setText] = useState(value);
  const reported = useRef(value);
  useEffect(() => {
    if (value !== reported.current) setText(value);
    reported.current = value;
  }, [value]);
  useEffect(() => {
    if (text === reported.current) return;
    const timer = setTimeout(() => {
      reported.current = text;
      onSearch(text);
    }, 200);
    return () => clearTimeout(timer);
  }, [text]);
  return html`
    <label class="search">
      <${Icon} name="search" />
      <input type="search" aria-label=${label} placeholder=${label} value=${text} onInput=${onText(setText)} />
    </label>`;
}

/** @param {{ label: string, chosen: string, choices: Record<string, string>, onChoose: (name: string) => void }} props */
export function Segments({ label, chosen, choices, onChoose }) {
  return html`
    <div class="segments" role="group" aria-label=${label}>
      ${Object.entries(choices).map(
        ([name, text]) =>
          html`<button type="button" aria-pressed=${name === chosen} onClick=${() => onChoose(name)}>${text}</button>`,
      )}
    </div>`;
}

/** @param {{ label: string, value?: string, hint?: string, onChange: (value: string) => void }} props */
export function TextField({ label, value = "", hint, onChange, ...rest }) {
  return html`
    <label class="field">
      <span>${label}</span>
      <input value=${value} onInput=${onText(onChange)} autocomplete="off" spellcheck=${false} ...${rest} />
      ${hint && html`<small>${hint}</small>`}
    </label>`;
}

/** @param {{ label: string, value: string, choices: [string, string][], onChange: (value: string) => void }} props */
export function SelectField({ label, value, choices, onChange, ...rest }) {
  return html`
    <label class="field">
      <span>${label}</span>
      <select aria-label=${label} value=${value} onChange=${onText(onChange)} ...${rest}>
        ${choices.map(([name, text]) => html`<option value=${name}>${text}</option>`)}
      </select>
    </label>`;
}
