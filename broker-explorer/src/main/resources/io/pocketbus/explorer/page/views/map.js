import { useState } from "preact/hooks";
import { Button, Empty, Heading, Loading, SearchField } from "../components/basics.js";
import { Icon } from "../components/icon.js";
import { CountPills } from "../components/sidebar.js";
import { useCell } from "../lib/cell.js";
import { count, words } from "../lib/format.js";
import { html } from "../lib/html.js";
import { amend, entityLink, linkWith } from "../lib/route.js";
import { entities } from "../lib/stream.js";
import { connectedGroups, curve, layOut, NODE } from "./map-layout.js";
import { visited } from "./message.js";

/** @import { Params } from "../lib/route.js" */
/** @import { Children } from "../lib/html.js" */
/** @import { Group } from "./map-layout.js" */

const NODES_AT_A_TIME = 150;

/** @param {Entity} entity */
function caption({ kind, ruleCount = 0, firstFilter, requiresSession, status }) {
  if (kind !== "subscription")
    return [words(kind), requiresSession && "sessions", status !== "active" && words(status)]
      .filter(Boolean)
      .join(" · ");
  if (ruleCount === 0) return "No rules, so no messages";
  return html`${ruleCount > 1 && `${ruleCount} rules: `}${firstFilter === "1=1" ? "Every message" : html`<code>${firstFilter}</code>`}`;
}

/** @param {{ entity: Entity, place?: object }} props */
function Node({ entity, place }) {
  const marked = useCell(visited);
  const mark = marked ? (marked.has(entity.path) ? "marked" : "passed") : "";
  return html`
    <a class="node ${entity.kind} ${mark}" style=${{ width: `${NODE.width}px`, height: `${NODE.height}px`, ...place }} href=${entityLink(entity.path)} title=${entity.firstFilter ?? entity.path}>
      <span><${Icon} name=${entity.kind} /><strong class="name">${entity.name}</strong><${CountPills} counts=${entity.counts} /></span>
      <small>${caption(entity)}</small>
    </a>`;
}

/** @param {{ group: Group }} props */
function Flow({ group }) {
  const marked = useCell(visited);
  const { nodes, width, height } = layOut(group);
  return html`
    <div class="flow" style=${{ width: `${width}px`, height: `${height}px` }}>
      <svg width=${width} height=${height} aria-hidden="true">
        ${group.edges.map(({ from, to, kind }) => {
          const [start, end] = [nodes.get(from), nodes.get(to)];
          return (
            start &&
            end &&
            html`<path class="${kind} ${marked?.has(from) && marked.has(to) ? "marked" : ""}" d=${curve(start, end)} />`
          );
        })}
      </svg>
      ${[...nodes.values()].map(
        ({ entity, x, y }) =>
          html`<${Node} key=${entity.path} entity=${entity} place=${{ left: `${x}px`, top: `${y}px` }} />`,
      )}
    </div>`;
}

/**
 * The entities with their rules and forwards: those connected to one, those connected to a name, or all.
 * @param {{ from?: string, text?: string, empty: Children, children?: Children }} props
 */
export function Graph({ from, text = "", empty, children }) {
  const all = useCell(entities);
  const [most, setMost] = useState(NODES_AT_A_TIME);
  if (!all) return html`<${Loading} />`;
  const wanted = (/** @type {Entity} */ entity) =>
    from ? entity.topic === from : entity.path.toLowerCase().includes(text.toLowerCase());
  const groups = connectedGroups(all).filter((group) => group.entities.some(wanted));
  if (groups.length === 0) return empty;
  groups.sort((a, b) => Number(b.edges.length > 0) - Number(a.edges.length > 0));
  let room = most;
  const shown = groups.flatMap((group) => {
    const fitting = group.entities.slice(0, Math.max(0, room));
    room -= group.entities.length;
    return fitting.length === 0 ? [] : [{ ...group, entities: fitting }];
  });
  const alone = shown.filter(({ edges }) => edges.length === 0).flatMap((group) => group.entities);
  return html`
    ${children}
    <div class="map">
      ${shown.map((group) => group.edges.length > 0 && html`<${Flow} group=${group} />`)}
      ${alone.length > 0 && html`<div class="alone">${alone.map((entity) => html`<${Node} key=${entity.path} entity=${entity} />`)}</div>`}
    </div>
    ${room < 0 && html`<footer class="pager"><${Button} onClick=${() => setMost(most * 3)}>Show more of the other ${count(-room)}<//></footer>`}`;
}

/** @param {{ params: Params }} props */
export function MapView({ params }) {
  const create = html`<${Button} icon="plus" href=${linkWith({ dialog: "create" })}>New entity<//>`;
  const empty = params.text
    ? html`<${Empty} icon="search" title="No entity has this name" />`
    : html`<${Empty} icon="map" title="No entities yet" action=${create}>Queues, topics and what connects them appear here.<//>`;
  return html`
    <${Heading} title="Map" about=${params.message ? "The open message's path is marked." : "Where messages flow: topics, rules and forwards."}>${create}<//>
    <div class="toolbar">
      <${SearchField} label="Show what is connected to…" value=${params.text} onSearch=${(/** @type {string} */ text) => amend({ text })} />
      <span class="legend muted"><i class="subscription" />Subscription<i class="forward" />Forward<i class="deadLetters" />Dead letters</span>
    </div>
    <${Graph} text=${params.text} empty=${empty} />`;
}
