import { useEffect, useRef, useState } from "preact/hooks";
import { Badge, Button, Empty, Notice, SearchField, When, whenLoaded } from "../components/basics.js";
import { preview } from "../components/body.js";
import { askFirst } from "../components/dialog.js";
import { act, readLines, revision } from "../lib/api.js";
import { count, counted, isDeadLetterPath, shortPath } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { amend, linkTo, linkWith, messageLink } from "../lib/route.js";

/** @import { Params } from "../lib/route.js" */
/** @import { Children } from "../lib/html.js" */
/** @typedef {(messages: HeldMessage[]) => Children} ShowMessages */

const PREVIEW_BYTES = "200";
const SEARCHED_PARTS = { any: "Anywhere", body: "Body", property: "Property", id: "Id", reason: "Reason" };

/** @type {Record<string, { subQueue?: string, column: string, empty: string }>} */
const TABS = {
  available: { column: "Enqueued", empty: "No messages are waiting" },
  locked: { column: "Lock ends", empty: "No messages are locked" },
  deferred: { column: "Enqueued", empty: "No messages are deferred" },
  scheduled: { column: "Due", empty: "No messages are scheduled" },
  deadLettered: { subQueue: "/$deadletterqueue", column: "Reason", empty: "No dead letters" },
  transferDeadLettered: { subQueue: "/$transfer/$deadletterqueue", column: "Reason", empty: "No dead letters" },
};

/** @param {{ held: HeldMessage, column: string }} props */
function Circumstance({ held, column }) {
  if (isDeadLetterPath(held.entityPath)) {
    return html`<span class="badge warning">${held.deadLetterReason ?? "No reason given"}</span>`;
  }
  if (held.expired) return html`<span class="badge bad">Expired</span>`;
  if (column === "State") return html`<${Badge} name=${held.state} />`;
  const due = held.state === "scheduled" ? held.message.scheduledEnqueueTime : undefined;
  return html`<${When} instant=${held.lockedUntil ?? due ?? held.enqueuedTime} />`;
}

/** @param {{ messages: HeldMessage[], column: string, opened?: string, chosen: string[], onChoose?: (numbers: string[]) => void }} props */
function HeldTable({ messages, column, opened, chosen, onChoose }) {
  const numbers = messages.map((held) => held.sequenceNumber);
  const allChosen = numbers.every((number) => chosen.includes(number));
  const toggled = (/** @type {string} */ number) =>
    chosen.includes(number) ? chosen.filter((each) => each !== number) : [...chosen, number];
  return html`
    <table class="rows held ${numbers.some((number) => number.length > 8) ? "partitioned" : ""}">
      <thead>
        <tr>
          ${onChoose && html`<th class="choose"><input type="checkbox" aria-label="Choose all" checked=${allChosen} onChange=${() => onChoose(allChosen ? [] : numbers)} /></th>`}
          <th class="sequence">Number</th><th>Message</th><th class="deliveries">Deliveries</th><th class="fate">${column}</th>
        </tr>
      </thead>
      <tbody>
        ${messages.map((held) => {
          const { message, sequenceNumber: number } = held;
          return html`
            <tr key=${number} aria-current=${number === opened}>
              ${onChoose && html`<td class="choose"><input type="checkbox" aria-label="Choose number ${number}" checked=${chosen.includes(number)} onChange=${() => onChoose(toggled(number))} /></td>`}
              <td class="sequence muted number">${number}</td>
              <td class="main">
                <a class="row-link" href=${messageLink(message.messageId, held)} title=${held.deadLetterErrorDescription}>${message.subject || message.messageId}</a>
                <code>${preview(message)}</code>
              </td>
              <td class="deliveries muted number">${held.deliveryCount}</td>
              <td class="fate muted"><${Circumstance} held=${held} column=${column} /></td>
            </tr>`;
        })}
      </tbody>
    </table>`;
}

/** @param {{ from?: string, next?: string }} props */
function Pager({ from, next }) {
  return (
    (from || next) &&
    html`
    <footer class="pager">
      ${from && html`<${Button} href=${linkWith({ from: undefined })}>First page<//>`}
      ${next && html`<${Button} href=${linkWith({ from: next })}>Next page<//>`}
    </footer>`
  );
}

/** @param {{ query: Params, empty: string, show: ShowMessages }} props */
function Listing({ query, empty, show }) {
  return whenLoaded(useResource("messages", query), (/** @type {MessagePage} */ { messages, next }) => {
    const nothing = html`<${Empty} icon="queue" title=${query.from ? "Nothing is on this page any more" : empty} />`;
    return html`${messages.length === 0 ? nothing : show(messages)}<${Pager} from=${query.from} next=${next} />`;
  });
}

/** @param {{ query: Params, show: ShowMessages, children?: Children }} props */
function Search({ query, show, children }) {
  /** @type {SearchLine & { stopped?: boolean, failure?: string }} */
  const start = { hits: [], searched: 0, done: false };
  const [found, setFound] = useState(start);
  const [round, setRound] = useState(0);
  const running = useRef(new AbortController());
  useEffect(() => revision.watch(({ ownDoing, count }) => ownDoing && setRound(count)), []);
  useEffect(() => {
    const search = new AbortController();
    running.current = search;
    setFound(start);
    const add = (/** @type {SearchLine} */ line) =>
      setFound((last) => ({ ...line, hits: [...last.hits, ...line.hits] }));
    readLines("search", query, search.signal, add).catch(
      (error) => search.signal.aborted || setFound((last) => ({ ...last, stopped: true, failure: error.message })),
    );
    return () => search.abort();
  }, [JSON.stringify(query), round]);
  function stop() {
    running.current.abort();
    setFound({ ...found, stopped: true });
  }
  const { hits, searched, done, stopped, failure } = found;
  return html`
    ${failure && html`<${Notice}>${failure}<//>`}
    <p class="progress muted" role="status">
      ${stopped ? "Stopped: " : done ? "" : "Searching: "}${count(hits.length)} found in ${counted(searched, "message")}
      ${!done && !stopped && html`<${Button} onClick=${stop}>Stop<//>`}
      ${children}
    </p>
    ${hits.length > 0 ? show(hits) : done && html`<${Empty} icon="search" title="No message matches" />`}
    <${Pager} from=${query.from} next=${done ? found.next : undefined} />`;
}

/**
 * @param {string} path
 * @param {boolean} isTopic
 * @param {boolean} narrowed whether a search or a choice suggests that only some messages would go
 */
function purge(path, isTopic, narrowed) {
  const scope = isTopic
    ? "Its scheduled messages and those of all its subscriptions"
    : "All messages, whether waiting, locked, deferred or scheduled,";
  askFirst({
    title: `Purge ${shortPath(path)}?`,
    text: `${isDeadLetterPath(path) ? "All dead letters" : scope} are removed${narrowed ? ", not only those that you found or chose" : ""}. This cannot be undone.`,
    verb: "Purge",
    run: async () => {
      /** @type {{ count: number }} */
      const purged = await act("POST", "purge", { path });
      return `Removed ${counted(purged.count, "message")}.`;
    },
  });
}

/** @param {{ entity: Entity, tab: string, params: Params }} props */
export function MessagesTab({ entity, tab, params }) {
  const { subQueue, column, empty = "" } = TABS[tab] ?? {};
  const { text, part, from } = params;
  const path = entity.path + (subQueue ?? "");
  const query = { path, state: subQueue || text ? undefined : tab, from, bodyLimit: PREVIEW_BYTES };
  const [chosen, setChosen] = useState(/** @type {string[]} */ ([]));
  useEffect(() => revision.watch(({ ownDoing }) => ownDoing && setChosen([])), []);
  useEffect(() => setChosen([]), [text, part, from]);
  /** @type {ShowMessages} */
  const show = (messages) =>
    html`<${HeldTable} messages=${messages} column=${text && !subQueue ? "State" : column} opened=${params.number} chosen=${chosen} onChoose=${subQueue && setChosen} />`;
  const narrowed = chosen.length > 0 || Boolean(text);
  const deadLetters =
    !subQueue &&
    entity.counts.deadLettered > 0 &&
    html`<a href=${linkTo("entity", { path, tab: "deadLettered", text, part })}>Search the dead letters</a>`;
  const resubmitted = chosen.length > 0 ? count(chosen.length) : text ? "matches" : "all";
  return html`
    <div class="toolbar">
      <${SearchField} label="Search every message here" value=${text}
        onSearch=${(/** @type {string} */ typed) => amend({ text: typed, from: undefined })} />
      <select aria-label="Search in" value=${part ?? "any"} onChange=${onText((name) => amend({ part: name, from: undefined }))}>
        ${Object.entries(SEARCHED_PARTS).map(([name, label]) => html`<option value=${name}>${label}</option>`)}
      </select>
      ${
        subQueue &&
        entity.counts[/** @type {keyof Counts} */ (tab)] > 0 &&
        html`
        <${Button} icon="resubmit" href=${linkWith({ dialog: "resubmit", letters: path, chosen: chosen.join() })}>Resubmit ${resubmitted}<//>`
      }
      <${Button} icon="trash" onClick=${() => purge(path, entity.kind === "topic", narrowed)}>Purge${narrowed && " all"}<//>
    </div>
    ${text ? html`<${Search} query=${{ ...query, text, part }} show=${show}>${deadLetters}<//>` : html`<${Listing} query=${query} empty=${empty} show=${show} />`}`;
}
