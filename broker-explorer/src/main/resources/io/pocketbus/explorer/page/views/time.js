import { useState } from "preact/hooks";
import { Button, Empty, EntityLink, Heading, When, whenLoaded } from "../components/basics.js";
import { attempt } from "../components/dialog.js";
import { act } from "../lib/api.js";
import { useCell } from "../lib/cell.js";
import { clockTime, date, isoDuration, words } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { messageLink } from "../lib/route.js";
import { namespace } from "../lib/stream.js";

/** @import { Params } from "../lib/route.js" */

const CLOCKS = {
  real: "The real clock. To move it, start the server with --clock movable, or build the namespace on a VirtualTime.",
  movable: "This clock can be moved forward. Whatever falls due on the way happens in order.",
};

/** @type {Record<string, [string, Tone]>} */
const DEADLINES = {
  lockExpiry: ["Lock expires", "warning"],
  sessionLockExpiry: ["Session lock expires", "warning"],
  scheduledMessage: ["Message is enqueued", "later"],
  messageExpiry: ["Message expires", "bad"],
  idleDeletion: ["Idle entity is deleted", "bad"],
};

/**
 * @param {string} operation
 * @param {object} [body]
 */
function moveClock(operation, body) {
  attempt(async () => {
    /** @type {{ now: string }} */
    const { now } = await act("POST", operation, {}, body);
    return `It is now ${clockTime(now)} on ${date(now)}.`;
  });
}

/** @param {{ next?: Deadline }} props */
function Controls({ next }) {
  const [typed, setTyped] = useState("");
  const advance = (/** @type {string} */ text) => moveClock("time/advance", { by: isoDuration(text) });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    advance(typed);
  }
  return html`
    <form class="toolbar" onSubmit=${submit}>
      <${Button} icon="step" kind="primary" disabled=${!next} onClick=${() => moveClock("time/next")}>Step to the next deadline<//>
      ${["1 min", "1 h", "1 d"].map((text) => html`<${Button} onClick=${() => advance(text)}>+${text}<//>`)}
      <input aria-label="Length of time" placeholder="2 h 30 min" size="10" required value=${typed} onInput=${onText(setTyped)} />
      <${Button} type="submit">Advance<//>
    </form>`;
}

/** @param {{ deadline: Deadline, opened?: string }} props */
function DeadlineRow({ deadline: { time, kind, entityPath, messageId, sessionId }, opened }) {
  const [label, tone] = DEADLINES[kind] ?? [words(kind), "quiet"];
  return html`
    <tr aria-current=${messageId !== undefined && messageId === opened}>
      <td class="due number"><${When} instant=${time} /></td>
      <td class="fate"><span class="badge ${tone}">${label}</span></td>
      <td class="place"><${EntityLink} path=${entityPath} /></td>
      <td class="main">${messageId ? html`<a class="row-link" href=${messageLink(messageId)}>${messageId}</a>` : sessionId}</td>
    </tr>`;
}

/** @param {{ params: Params }} props */
export function TimeView({ params }) {
  const known = useCell(namespace);
  /** @type {import("../lib/resource.js").Resource<{ deadlines: Deadline[] }>} */
  const coming = useResource("deadlines");
  return html`
    <${Heading} title="Time" about="What the namespace will do by itself, and when." />
    ${
      known &&
      html`
      <section class="card clock" aria-label="Clock">
        <p><strong class="number">${clockTime(known.now)}</strong> ${date(known.now)}</p>
        <p class="muted">${CLOCKS[known.clock]}</p>
        ${known.clock !== "real" && html`<${Controls} next=${coming.data?.deadlines[0]} />`}
      </section>`
    }
    ${whenLoaded(coming, ({ deadlines }) =>
      deadlines.length === 0
        ? html`<${Empty} icon="time" title="Nothing is due">Locks, scheduled messages, expiry and idle deletion appear here.<//>`
        : html`
          <table class="rows">
            <thead><tr><th class="due">When</th><th class="fate">What</th><th>Where</th><th>Message or session</th></tr></thead>
            <tbody>${deadlines.map((deadline) => html`<${DeadlineRow} deadline=${deadline} opened=${params.message} />`)}</tbody>
          </table>`,
    )}`;
}
