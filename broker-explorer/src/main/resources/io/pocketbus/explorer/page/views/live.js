import { useEffect, useRef, useState } from "preact/hooks";
import { Badge, Button, Empty, Heading, Loading, Notice, SearchField, Segments } from "../components/basics.js";
import { Chart, Figure } from "../components/chart.js";
import { useCell } from "../lib/cell.js";
import { clockTime, count, counted, shortPath } from "../lib/format.js";
import { html } from "../lib/html.js";
import { amend, linkTo, linkWith, messageLink } from "../lib/route.js";
import { live, namespace } from "../lib/stream.js";

/** @import { Params } from "../lib/route.js" */

const MOST_ROWS = 500;
const POINTING_MILLIS = 1500;

/** @param {{ sent: SentMessage }} props */
function Fates({ sent }) {
  return sent.fates.map(({ state, entityPath, copies }) => {
    const place = copies > 1 ? `×${count(copies)}` : entityPath === sent.entityPath ? "" : entityPath.split("/").at(-1);
    return html`<${Badge} name=${state}>${place && html`<small>${place}</small>`}<//>`;
  });
}

/**
 * Keeps rows where they are while the user aims at one, and lets their fates go on changing.
 * @param {SentMessage[]} latest
 * @param {boolean} paused
 */
function useSteadyRows(latest, paused) {
  const shown = useRef(latest);
  const [aimedAt, setAimedAt] = useState(0);
  useEffect(() => {
    const timer = setTimeout(() => setAimedAt(0), POINTING_MILLIS);
    return () => clearTimeout(timer);
  }, [aimedAt]);
  const steady = (paused || aimedAt > 0) && shown.current.length > 0;
  const byNumber = new Map(latest.map((sent) => [sent.number, sent]));
  shown.current = steady ? shown.current.map((sent) => byNumber.get(sent.number) ?? sent) : latest;
  return { rows: shown.current, aim: () => setAimedAt(Math.ceil(performance.now() / 250)) };
}

/** @param {{ messages: SentMessage[], paused: boolean, opened: Params }} props */
function SentTable({ messages, paused, opened }) {
  const { rows, aim } = useSteadyRows(messages, paused);
  return html`
    <table class="rows sent" onPointerMove=${aim} onFocusIn=${aim}>
      <thead><tr><th class="time">Time</th><th class="to">Sent to</th><th>Message</th><th class="fate">Fate</th></tr></thead>
      <tbody>
        ${rows.map(
          (sent) => html`
          <tr key=${sent.number} class=${sent.lost ? "lost" : ""} aria-current=${sent.messageId === opened.message && (!opened.event || opened.event === String(sent.number))}>
            <td class="time muted number">${clockTime(sent.time)}</td>
            <td class="to">${shortPath(sent.entityPath)}</td>
            <td class="main">
              <a class="row-link" href=${messageLink(sent.messageId, { event: String(sent.number) })} title=${sent.fates.find(({ reason }) => reason)?.reason}>${sent.subject || sent.messageId}</a>
              <code>${sent.preview}</code>
            </td>
            <td class="fate"><div><${Fates} sent=${sent} /></div></td>
          </tr>`,
        )}
      </tbody>
    </table>`;
}

/** @param {{ activity: Activity }} props */
function Totals({ activity }) {
  const counts = useCell(namespace)?.counts ?? {};
  const sum = (/** @type {string[]} */ ...kinds) => kinds.reduce((total, kind) => total + (counts[kind] ?? 0), 0);
  return html`
    <section class="figures" aria-label="Totals">
      <${Figure} label="Accepted" value=${sum("accepted")} />
      <${Figure} label="Consumed" value=${sum("completed", "receivedAndDeleted")} />
      <${Figure} label="Dead-lettered" tone="warning" value=${sum("deadLettered")} href=${linkTo("live", { only: "deadLettered" })} />
      <${Figure} label="Silently lost" tone="bad" value=${sum("duplicateDropped", "unrouted", "expired")}
        href=${linkTo("live", { only: "lost" })} />
      <${Chart} activity=${activity} />
    </section>`;
}

/** @param {{ params: Params }} props */
function NothingSent({ params }) {
  if (params.text) {
    return html`<${Empty} icon="search" title="No recent message matches">To search all that an entity holds, open it.<//>`;
  }
  if (params.only) {
    return html`
      <${Empty} icon="live" title=${params.only === "lost" ? "Nothing was lost lately" : "Nothing was dead-lettered lately"}>
        ${params.only === "lost" && "Dropped duplicates, messages that no subscription took and messages that expired appear here."}
      <//>`;
  }
  const send = html`<${Button} icon="send" href=${linkWith({ dialog: "send" })}>Send the first<//>`;
  return html`<${Empty} icon="live" title="Waiting for a message" action=${send}>Each one appears here as it is sent, with what became of it.<//>`;
}

/** @param {{ params: Params }} props */
export function LiveView({ params }) {
  const feed = useCell(live);
  const [paused, setPaused] = useState(false);
  useEffect(() => setPaused(false), [params.only, params.text, params.limit]);
  const heading = html`
    <${Heading} title="Live" about="Every message sent, and what became of it.">
      <${Button} icon="send" kind="primary" href=${linkWith({ dialog: "send" })}>Send<//>
    <//>`;
  if (!feed) return html`${heading}<${Loading} />`;
  const older = feed.matching > feed.messages.length;
  return html`
    ${heading}
    <${Totals} activity=${feed.activity} />
    <div class="toolbar">
      <${Segments} label="Show" chosen=${params.only ?? ""} onChoose=${(/** @type {string} */ only) => amend({ only })}
        choices=${{ "": "All", deadLettered: "Dead-lettered", lost: "Lost" }} />
      <${SearchField} label="Filter by id, subject, entity or body" value=${params.text}
        onSearch=${(/** @type {string} */ text) => amend({ text })} />
      <${Button} icon=${paused ? "play" : "pause"} onClick=${() => setPaused(!paused)}>${paused ? "Resume" : "Pause"}<//>
    </div>
    ${
      (feed.skipped > 0 || feed.droppedEvents > 0) &&
      html`
      <${Notice} tone="quiet">
        Messages came faster than this list can show. It skipped ${counted(feed.skipped, "message")}
        ${feed.droppedEvents > 0 && ` and dropped ${counted(feed.droppedEvents, "event")}`}. The totals are exact.
      <//>`
    }
    ${
      feed.messages.length === 0
        ? html`<${NothingSent} params=${params} />`
        : html`<${SentTable} key=${`${params.only} ${params.text}`} messages=${feed.messages} paused=${paused} opened=${params} />`
    }
    ${
      older &&
      html`
      <footer class="pager">
        <span class="muted">The latest ${count(feed.messages.length)} messages</span>
        ${feed.messages.length < MOST_ROWS && html`<${Button} onClick=${() => amend({ limit: String(MOST_ROWS) })}>Show more<//>`}
      </footer>`
    }`;
}
