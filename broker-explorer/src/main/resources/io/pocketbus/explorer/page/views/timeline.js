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

/** @param {{ event: BrokerEvent, start: string }} props */
function Step({ event, start }) {
  const { label, tone } = term(event.kind);
  const elapsed = Date.parse(event.time) - Date.parse(start);
  const delivery = event.kind === "locked" && event.deliveryCount > 0 && `Delivery ${event.deliveryCount + 1}`;
  const detail =
    CONSEQUENCES.get(event.kind) ??
    (event.kind === "copied" ? `By the rule ${event.detail}` : event.detail) ??
    delivery;
  return html`
    <li class=${tone}>
      <div class="spread">
        <span><strong>${label}</strong> <${EntityLink} path=${event.entityPath} /></span>
        <time class="muted number" datetime=${event.time} title="${date(event.time)}, ${clockTime(event.time)}">
          ${elapsed > 0 ? `+${span(elapsed)}` : clockTime(event.time)}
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
    some.map((event) => html`<${Step} event=${event} start=${events[0]?.time} />`);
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
