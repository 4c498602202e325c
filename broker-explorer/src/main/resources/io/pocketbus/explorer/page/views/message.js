import { useEffect } from "preact/hooks";
import { Badge, Button, Empty, EntityLink, Notice, When, whenLoaded } from "../components/basics.js";
import { Body } from "../components/body.js";
import { askFirst, attempt } from "../components/dialog.js";
import { RuleVerdict, Value } from "../components/verdicts.js";
import { act, download } from "../lib/api.js";
import { Cell } from "../lib/cell.js";
import { clockTime, counted, date, isDeadLetterPath, ownerOf, plainDuration, shortPath, words } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { linkTo, linkWith, messageLink } from "../lib/route.js";
import { Timeline } from "./timeline.js";

/** @import { Params } from "../lib/route.js" */

/** @type {HeaderName[]} */
const HEADERS = [
  "messageId",
  "subject",
  "contentType",
  "correlationId",
  "sessionId",
  "partitionKey",
  "to",
  "replyTo",
  "replyToSessionId",
  "timeToLive",
  "scheduledEnqueueTime",
];
const BEGINNINGS = ["accepted", "refused", "duplicateDropped", "rolledBack", "dialectsDiffer", "timeToLiveCut"];
const MOST_LISTED = 50;

/** The entities that the open message has been in, for the map to mark. */
export const visited = new Cell(/** @type {Set<string> | undefined} */ (undefined));

/** @param {HeldMessage} held */
function deleteCopy({ entityPath, sequenceNumber, state }) {
  askFirst({
    title: "Delete this message?",
    text: `Number ${sequenceNumber} is removed from ${shortPath(entityPath)}${state === "locked" ? ", and its receiver loses the lock" : ""}. This cannot be undone.`,
    verb: "Delete",
    run: () => act("DELETE", "message", { path: entityPath, sequenceNumber }).then(() => "Deleted the message."),
  });
}

/** @param {{ held: HeldMessage }} props */
function Copy({ held }) {
  const dead = isDeadLetterPath(held.entityPath);
  const due = held.state === "scheduled" && held.message.scheduledEnqueueTime;
  const resubmit = linkWith({ dialog: "resubmit", letters: held.entityPath, chosen: held.sequenceNumber });
  return html`
    <article class="card copy">
      <div class="spread">
        <span><${Badge} name=${dead ? "deadLettered" : held.state} /> <${EntityLink} path=${held.entityPath} brief /></span>
        <div class="actions">
          ${dead && html`<${Button} icon="resubmit" href=${resubmit}>Resubmit<//>`}
          <${Button} icon="trash" label="Delete message" onClick=${() => deleteCopy(held)} />
        </div>
      </div>
      ${held.deadLetterReason && html`<p><strong>${held.deadLetterReason}</strong>${held.deadLetterErrorDescription && `: ${held.deadLetterErrorDescription}`}</p>`}
      <p class="traits muted">
        <span>Number ${held.sequenceNumber}</span><span>Delivery count ${held.deliveryCount}</span>
        ${due && html`<span>Due <${When} instant=${due} /></span>`}
        ${held.lockedUntil && html`<span>Lock ends <${When} instant=${held.lockedUntil} /></span>`}
        ${held.expiresAt && !dead && !due && html`<span>${held.expired ? "Expired" : "Expires"} <${When} instant=${held.expiresAt} /></span>`}
      </p>
    </article>`;
}

/** @param {{ message: Message }} props */
function Properties({ message }) {
  /** @type {(name: HeaderName, value: string) => string} */
  const shown = (name, value) =>
    name === "timeToLive"
      ? plainDuration(value)
      : name === "scheduledEnqueueTime"
        ? `${date(value)}, ${clockTime(value)}`
        : value;
  return html`
    <dl class="facts">
      ${Object.entries(message.properties).map(([name, typed]) => html`<dt><code>${name}</code></dt><dd><${Value} ...${typed} /></dd>`)}
      ${HEADERS.map((name) => message[name] !== undefined && html`<dt>${words(name)}</dt><dd>${shown(name, message[name])}</dd>`)}
      ${message.bodyType !== "data" && html`<dt>Body</dt><dd>An AMQP ${message.bodyType}, shown as text</dd>`}
    </dl>`;
}

/** @param {{ story: Story, message: Message, wanted: Params }} props */
function Parts({ story, message, wanted }) {
  const { messageId, copies, verdicts } = story;
  const rest = (/** @type {unknown[]} */ all, /** @type {string} */ noun) =>
    all.length > MOST_LISTED && html`<p class="muted">And ${counted(all.length - MOST_LISTED, noun)}.</p>`;
  return html`
    ${
      copies.length > 0 &&
      html`
      <section aria-label="Now">
        ${copies.slice(0, MOST_LISTED).map((held) => html`<${Copy} key=${held.entityPath + held.sequenceNumber} held=${held} />`)}
        ${rest(copies, "more place")}
      </section>`
    }
    <section aria-label="Story">
      <div class="spread">
        <h3>Story</h3>
        <a class="beside" href=${linkTo("map", { message: messageId, event: wanted.event })}>Show on the map</a>
      </div>
      ${
        !BEGINNINGS.includes(story.events[0]?.kind ?? "") &&
        html`
        <${Notice} tone="quiet">The trace does not reach back to when this was sent, so events and other copies may be missing.<//>`
      }
      <${Timeline} events=${story.events} />
    </section>
    <section aria-label="Body">
      <h3>Body</h3>
      <${Body} content=${message}>
        <${Button} icon="download" kind="plain" label="Download the body" onClick=${() => attempt(() => download("body.bin", "body", { messageId, ...wanted }))} />
      <//>
    </section>
    <section aria-label="Properties"><h3>Properties</h3><${Properties} message=${message} /></section>
    ${
      verdicts.length > 0 &&
      html`
      <section aria-label="Rules">
        <div class="spread"><h3>Rules</h3><small class="muted">as they stand now</small></div>
        ${verdicts.slice(0, MOST_LISTED).map(
          ({ entityPath, rules }) => html`
          <article class="card">
            <${EntityLink} path=${entityPath} />
            ${rules.map((verdict) => html`<${RuleVerdict} verdict=${verdict} />`)}
            ${rules.length === 0 && html`<p class="muted">It has no rules, so it gets no messages.</p>`}
          </article>`,
        )}
        ${rest(verdicts, "more subscription")}
      </section>`
    }`;
}

/** @param {{ parts: string[] }} props */
function Contents({ parts }) {
  const jumpTo = (/** @type {string} */ part) =>
    document.querySelector(`.panel > [aria-label=${part}]`)?.scrollIntoView();
  return html`
    <nav aria-label="Parts of the message">
      ${parts.map((part) => html`<button type="button" onClick=${() => jumpTo(part)}>${part}</button>`)}
    </nav>`;
}

/**
 * A message beside the present view. Its content is that of the copy or sending which the address names, or else as it was first sent.
 * @param {{ params: Params }} props
 */
export function MessagePanel({ params }) {
  const wanted = { path: params.at, sequenceNumber: params.number, event: params.event };
  /** @type {import("../lib/resource.js").Resource<Story>} */
  const resource = useResource("explain", { messageId: params.message, quick: "true", ...wanted });
  const story = resource.data;
  useEffect(() => {
    const places = story && [...story.events.filter(({ kind }) => kind !== "filteredOut"), ...story.copies];
    visited.set(places && new Set(places.map(({ entityPath }) => ownerOf(entityPath))));
    return () => visited.set(undefined);
  }, [story]);
  return html`
    <aside class="panel" aria-label="Message">
      <header>
        <div>
          <h2>${story?.message?.subject || "Message"}</h2>
          <code class="muted">${params.message}</code>
        </div>
        <${Button} icon="close" kind="plain" label="Close the message" href=${messageLink()} />
        ${story?.message && html`<${Contents} parts=${["Story", "Body", "Properties", ...(story.verdicts.length > 0 ? ["Rules"] : [])]} />`}
      </header>
      ${whenLoaded(resource, (loaded) =>
        loaded.message
          ? html`<${Parts} story=${loaded} message=${loaded.message} wanted=${wanted} />`
          : html`
            <${Empty} icon="search" title="No such message">
              No entity holds it, and the trace has nothing on it.
            <//>`,
      )}
    </aside>`;
}
