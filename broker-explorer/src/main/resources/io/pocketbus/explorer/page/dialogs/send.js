import { useState } from "preact/hooks";
import { Badge, Button, Empty, Notice, SelectField, TextField, whenLoaded } from "../components/basics.js";
import { isJson } from "../components/body.js";
import { Dialog } from "../components/dialog.js";
import { PropertiesEditor, propertiesOf, rowsOf } from "../components/properties-editor.js";
import { RuleVerdict } from "../components/verdicts.js";
import { act } from "../lib/api.js";
import { isoDuration, shortPath, words } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { usePreview } from "../lib/resource.js";
import { linkWith } from "../lib/route.js";
import { entities } from "../lib/stream.js";

/** @typedef {Record<string, string | undefined>} Fields */

const RARER_HEADERS = [
  "messageId",
  "correlationId",
  "contentType",
  "partitionKey",
  "to",
  "replyTo",
  "replyToSessionId",
];
const MOST_STOPS = 100;

/** What was last sent from this tab, since the next message is usually much like it. */
let last = { path: "", fields: /** @type {Fields} */ ({}), rows: rowsOf() };

/**
 * @param {Fields} fields
 * @param {import("../components/properties-editor.js").PropertyRow[]} rows
 */
function draftOf({ body = "", delay, timeToLive, ...headers }, rows) {
  return {
    contentType: /^\s*[{[]/.test(body) && isJson(body) ? "application/json" : undefined,
    ...Object.fromEntries(Object.entries(headers).filter(([, value]) => value)),
    body,
    delay: delay ? isoDuration(delay) : undefined,
    timeToLive: timeToLive ? isoDuration(timeToLive) : undefined,
    properties: propertiesOf(rows),
  };
}

/** @param {{ stops: Stop[] }} props */
function Route({ stops }) {
  return html`
    <ol class="route">
      ${stops.slice(0, MOST_STOPS).map(
        ({ entityPath, outcome, depth, note, rules }) => html`
        <li class="card" style=${{ marginLeft: `${Math.min(depth, 4) * 12}px` }}>
          <div class="spread"><strong>${shortPath(entityPath)}</strong><${Badge} name=${outcome} /></div>
          ${note && html`<p class="muted">${note}</p>`}
          ${rules.map((verdict) => verdict.filter !== "1=1" && html`<${RuleVerdict} verdict=${verdict} />`)}
        </li>`,
      )}
      ${stops.length > MOST_STOPS && html`<li class="muted">And ${stops.length - MOST_STOPS} more.</li>`}
    </ol>`;
}

/** @param {{ params: import("../lib/route.js").Params }} props */
export function SendDialog({ params }) {
  const all = entities.value ?? [];
  const paths = all.filter(({ topic }) => !topic).map(({ path }) => path);
  const opened = all.find(({ path }) => path === params.path);
  const [path, setPath] = useState(opened?.topic ?? opened?.path ?? (paths.includes(last.path) ? last.path : paths[0]));
  const [fields, setFields] = useState(last.fields);
  const [rows, setRows] = useState(last.rows);
  const draft = draftOf(fields, rows);
  /** @type {import("../lib/resource.js").Resource<{ stops: Stop[] }>} */
  const dryRun = usePreview("dry-run", { path }, path && draft);
  const setter = (/** @type {string} */ name) => (/** @type {string} */ value) =>
    setFields({ ...fields, [name]: value });
  /** @type {(name: string, more?: object) => unknown} */
  const field = (name, more) =>
    html`<${TextField} label=${words(name)} value=${fields[name]} onChange=${setter(name)} ...${more} />`;

  if (!path) {
    const create = html`<${Button} icon="plus" href=${linkWith({ dialog: "create" })}>New entity<//>`;
    return html`<${Dialog} title="Send a message"><${Empty} icon="queue" title="There is nowhere to send to" action=${create}>Create a queue or a topic first.<//><//>`;
  }

  const send = async () => {
    await act("POST", "messages", { path }, draft);
    last = { path, fields: { ...fields, messageId: undefined }, rows };
    return `${fields.delay ? "Scheduled in" : "Sent to"} ${path}.`;
  };

  return html`
    <${Dialog} title="Send a message" size="wide" verb=${fields.delay ? "Schedule" : "Send"} onSubmit=${send}>
      <div class="columns">
        <div class="stack">
          <div class="field-grid">
            <${SelectField} label="Queue or topic" value=${path} onChange=${setPath} choices=${paths.map((each) => [each, each])} />
            ${field("subject")}
          </div>
          <label class="field">
            <span>Body</span>
            <textarea rows="6" autofocus spellcheck=${false} value=${fields.body} onInput=${onText(setter("body"))} />
          </label>
          <${PropertiesEditor} rows=${rows} onChange=${setRows} />
          <div class="field-grid thirds">
            ${field("sessionId")}
            ${field("delay", { label: "Schedule after", placeholder: "5 min" })}
            ${field("timeToLive", { placeholder: "1 h" })}
          </div>
          <details><summary>More fields</summary><div class="field-grid">${RARER_HEADERS.map((name) => field(name))}</div></details>
        </div>
        <section class="preview" aria-label="Dry run">
          <h3>Where it would go</h3>
          ${
            dryRun.error
              ? html`<${Notice} tone="warning">${dryRun.error.message}<//>`
              : whenLoaded(dryRun, ({ stops }) => html`<${Route} stops=${stops} />`)
          }
        </section>
      </div>
    <//>`;
}
