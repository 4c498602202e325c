import { useState } from "preact/hooks";
import { Button, EntityLink } from "../components/basics.js";
import { clockTime, count, date, span } from "../lib/format.js";
import { html } from "../lib/html.js";
import { term } from "../lib/vocabulary.js";

const SHOWN_AT_EACH_END = 12;

/** What a loss means for the sender, whom Service Bus tells nothing. */
const CONSEQUENCES = new Map([
  ["duplicateDropped", "The entity had seen this id within its window. The sender saw success."],
  ["unrouted", "A topic keeps nothing, so the message is gone. The sender saw success."],
  ["expired", "Dead-lettering on expiry is off, so the message is gone."],
]);

/** The word between an event and its entity, where that is not "in". */
const PREPOSITIONS = new Map(
  Object.entries({
    accepted: "by",
    refused: "by",
    copied: "to",
    deadLettered: "to",
    resubmitted: "to",
    filteredOut: "of",
    forwarded: "from",
    purged: "from",
    receivedAndDeleted: "from",
    duplicateDropped: "by",
  }),
);

/** @param {BrokerEvent} event */
function detailOf({ kind, detail, rule, deliveryCount }) {
  if (kind === "copied") return `By the rule ${rule}`;
  if (kind === "locked") return deliveryCount > 0 && `Delivery ${deliveryCount + 1}`;
  return kind !== "forwarded" && (CONSEQUENCES.get(kind) ?? detail);
}

/** @param {{ event: BrokerEvent, first: BrokerEvent }} props */
function Step({ event, first }) {
  const { label, tone } = term(event.kind);
  const elapsed = Date.parse(event.time) - Date.parse(first.time);
  const detail = detailOf(event);
  return html`
    <li class=${tone}>
      <div class="spread">
        <span>
          <strong>${label}</strong> ${PREPOSITIONS.get(event.kind) ?? "in"} <${EntityLink} path=${event.entityPath} />
          ${event.destination && html` to <${EntityLink} path=${event.destination} />`}
        </span>
        <time class="muted number" datetime=${event.time} title="${date(event.time)}, ${clockTime(event.time)}">
          ${event === first ? clockTime(event.time) : elapsed > 0 && `+${span(elapsed)}`}
        </time>
      </div>
      ${detail && html`<p class="muted">${detail}</p>`}
    </li>`;
}

/** @param {{ events: BrokerEvent[] }} props */
export function Timeline({ events }) {
  const [whole, setWhole] = useState(false);
  const hidden = whole ? 0 : events.length - 2 * SHOWN_AT_EACH_END;
  const steps = (/** @type {BrokerEvent[]} */ some) =>
    some.map((event) => html`<${Step} event=${event} first=${events[0]} />`);
  return html`
    <ol class="timeline">
      ${
        hidden > 1
          ? html`
            ${steps(events.slice(0, SHOWN_AT_EACH_END))}
            <li class="quiet"><${Button} onClick=${() => setWhole(true)}>Show ${count(hidden)} more events<//></li>
            ${steps(events.slice(-SHOWN_AT_EACH_END))}`
          : steps(events)
      }
    </ol>`;
}
