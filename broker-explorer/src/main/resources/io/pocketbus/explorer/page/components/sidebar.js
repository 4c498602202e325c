import { useState } from "preact/hooks";
import { download } from "../lib/api.js";
import { useCell } from "../lib/cell.js";
import { clockTime, count, counted, shortCount, words } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { entityLink, linkTo, linkWith, useRoute } from "../lib/route.js";
import { connection, entities, namespace } from "../lib/stream.js";
import { Button } from "./basics.js";
import { attempt } from "./dialog.js";
import { Icon } from "./icon.js";

const THEME_ITEM = "pocketbus.theme";
const ROWS_AT_A_TIME = 100;

document.documentElement.style.colorScheme = localStorage.getItem(THEME_ITEM) ?? "";

/** Switches to the other theme, and back to following the system. */
function switchTheme() {
  const other = matchMedia("(prefers-color-scheme: dark)").matches ? "light" : "dark";
  const { style } = document.documentElement;
  style.colorScheme = style.colorScheme === other ? "" : other;
  localStorage.setItem(THEME_ITEM, style.colorScheme);
}

/**
 * How many messages and dead letters an entity holds.
 * @param {{ counts: Counts }} props
 */
export function CountPills({ counts }) {
  const held = counts.available + counts.locked + counts.deferred + counts.scheduled;
  const dead = counts.deadLettered + counts.transferDeadLettered;
  return html`
    ${dead > 0 && html`<span class="pill warning" title=${counted(dead, "dead letter")}>${shortCount(dead)}</span>`}
    ${held > 0 && html`<span class="pill" title=${counted(held, "message")}>${shortCount(held)}</span>`}`;
}

/**
 * Queues, then each topic with its subscriptions. A topic stays while one of its subscriptions matches.
 * @param {Entity[]} all
 * @param {string} filter
 */
function treeOf(all, filter) {
  const matching = all.filter(({ path }) => path.toLowerCase().includes(filter.trim().toLowerCase()));
  /** @type {Map<string | undefined, Entity[]>} */
  const rowsByTopic = new Map(all.filter(({ kind }) => kind === "topic").map((topic) => [topic.path, [topic]]));
  for (const entity of matching) rowsByTopic.get(entity.topic)?.push(entity);
  const matched = new Set(matching.map((entity) => entity.topic ?? entity.path));
  return [
    ...matching.filter(({ kind }) => kind === "queue"),
    ...[...rowsByTopic].flatMap(([path = "", rows]) => (matched.has(path) ? rows : [])),
  ];
}

function Tree() {
  const all = useCell(entities);
  const { view, params } = useRoute();
  const [filter, setFilter] = useState("");
  const [most, setMost] = useState(ROWS_AT_A_TIME);
  const rows = treeOf(all ?? [], filter);
  return html`
    <div class="tree-tools">
      <label class="search">
        <${Icon} name="search" />
        <input id="entity-filter" type="search" aria-label="Find an entity" placeholder="Find an entity" value=${filter}
          onInput=${onText(setFilter)} />
      </label>
      <${Button} icon="plus" label="New entity" href=${linkWith({ dialog: "create" })} />
    </div>
    <nav class="tree" aria-label="Entities">
      ${rows.slice(0, most).map(
        (entity) => html`
        <a key=${entity.path} class="${entity.kind} ${entity.status === "active" ? "" : "disabled"}" title=${entity.path}
          href=${entityLink(entity.path)} aria-current=${view === "entity" && params.path === entity.path ? "page" : undefined}>
          <${Icon} name=${entity.kind} /><span class="name">${entity.name}</span><${CountPills} counts=${entity.counts} />
        </a>`,
      )}
      ${rows.length > most && html`<${Button} kind="plain" onClick=${() => setMost(most * 3)}>${count(rows.length - most)} more…<//>`}
      ${all && rows.length === 0 && html`<p class="muted">${filter ? "No entity has this name." : "No entities yet."}</p>`}
    </nav>`;
}

export function Brand() {
  const known = useCell(namespace);
  const state = useCell(connection);
  return html`
    <a class="brand" href="#/live">
      <img src="icon.svg" alt="" width="32" height="32" />
      <span>
        <strong>Pocketbus</strong>
        <small title=${known && `${words(known.tier)} tier, ${known.dialect} dialect`}>
          <i class="dot ${state}" />${state === "open" ? known?.name : state === "lost" ? "Disconnected" : "Connecting…"}
        </small>
      </span>
    </a>`;
}

function Clock() {
  const now = useCell(namespace)?.now;
  return html`<small class="muted number">${now && clockTime(now)}</small>`;
}

export function Sidebar() {
  const { view } = useRoute();
  return html`
    <aside class="sidebar" id="sidebar">
      <${Brand} />
      <nav class="views" aria-label="Views">
        ${["live", "map", "time", "faults"].map(
          (name) => html`
          <a href=${linkTo(name)} aria-current=${view === name ? "page" : undefined}>
            <${Icon} name=${name} /><span class="name">${words(name)}</span>${name === "time" && html`<${Clock} />`}
          </a>`,
        )}
      </nav>
      <${Tree} />
      <footer>
        <${Button} icon="download" kind="plain" onClick=${() => attempt(() => download("Config.json", "config"))}>Config.json<//>
        <span class="grow" />
        <${Button} icon="code" kind="plain" label="The API in OpenAPI" href="api/openapi.json" target="_blank" />
        <${Button} icon="keys" kind="plain" label="Keyboard shortcuts" href=${linkWith({ dialog: "shortcuts" })} />
        <${Button} icon="theme" kind="plain" label="Switch theme" onClick=${switchTheme} />
      </footer>
    </aside>`;
}
