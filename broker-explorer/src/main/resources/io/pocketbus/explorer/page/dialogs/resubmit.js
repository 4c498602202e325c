import { useEffect, useState } from "preact/hooks";
import { Loading, Notice, TextField } from "../components/basics.js";
import { Dialog } from "../components/dialog.js";
import { PropertiesEditor, propertiesOf, rowsOf } from "../components/properties-editor.js";
import { act, ask } from "../lib/api.js";
import { counted, shortPath } from "../lib/format.js";
import { html, onText } from "../lib/html.js";

/** @import { Params } from "../lib/route.js" */

/** The broker drops these when it resubmits. */
const DEAD_LETTER_PROPERTIES = ["DeadLetterReason", "DeadLetterErrorDescription"];

const WHY_ONE_STAYS =
  "A dead letter stays while it is locked, or if it would come straight back: it lacks a session id, its rule still fails, or its destination cannot take it.";

/**
 * @param {string} path
 * @param {object} body
 * @param {number} [chosen] how many are to move, if that is known
 */
async function resubmit(path, body, chosen = 0) {
  /** @type {{ count: number }} */
  const moved = await act("POST", "resubmit", { path }, body);
  if (moved.count === 0) throw new Error(`Nothing was resubmitted. ${WHY_ONE_STAYS}`);
  if (moved.count < chosen) return `Resubmitted only ${moved.count} of ${chosen}. ${WHY_ONE_STAYS}`;
  return `Resubmitted ${counted(moved.count, "message")}.`;
}

/** @param {{ path: string, number: string }} props */
function One({ path, number }) {
  const [original, setOriginal] = useState(/** @type {Message | undefined} */ (undefined));
  const [failure, setFailure] = useState("");
  const [changes, setChanges] = useState(/** @type {{ body?: string, subject?: string, sessionId?: string }} */ ({}));
  const [rows, setRows] = useState(rowsOf());
  useEffect(() => {
    ask("message", { params: { path, sequenceNumber: number } }).then(
      (/** @type {HeldMessage} */ { message }) => {
        setOriginal(message);
        setRows(rowsOf(message.properties).filter(({ name }) => !DEAD_LETTER_PROPERTIES.includes(name)));
      },
      (error) => setFailure(error.message),
    );
  }, [path, number]);

  function submit() {
    const properties = propertiesOf(rows);
    const removeProperties = Object.keys(original?.properties ?? {}).filter((name) => !Object.hasOwn(properties, name));
    const { body, ...headers } = changes;
    const blanksRemoved = Object.fromEntries(Object.entries(headers).map(([name, text]) => [name, text || null]));
    return resubmit(path, {
      sequenceNumbers: [number],
      edit: { ...blanksRemoved, body, properties, removeProperties },
    });
  }

  const editable = original?.body !== undefined && original.bodyType === "data" && !original.bodyTruncated;
  return html`
    <${Dialog} title="Edit and resubmit" verb="Resubmit" disabled=${!original} onSubmit=${submit}>
      <p class="muted">Number ${number} leaves ${shortPath(path)} and starts again with a delivery count of 0.</p>
      ${failure ? html`<${Notice}>${failure}<//>` : !original && html`<${Loading} />`}
      ${
        original &&
        html`
        <div class="field-grid">
          <${TextField} label="Subject" value=${changes.subject ?? original.subject}
            onChange=${(/** @type {string} */ subject) => setChanges({ ...changes, subject })} />
          <${TextField} label="Session id" value=${changes.sessionId ?? original.sessionId}
            onChange=${(/** @type {string} */ sessionId) => setChanges({ ...changes, sessionId })} />
        </div>
        ${
          editable
            ? html`
              <label class="field">
                <span>Body</span>
                <textarea rows="8" spellcheck=${false} value=${changes.body ?? original.body} onInput=${onText((body) => setChanges({ ...changes, body }))} />
              </label>`
            : html`<${Notice} tone="quiet">The body is not short text, so it stays as it is.<//>`
        }
        <${PropertiesEditor} rows=${rows} onChange=${setRows} />`
      }
    <//>`;
}

/** @param {{ path: string, numbers: string[], params: Params }} props */
function Many({ path, numbers, params: { text, part } }) {
  const [rows, setRows] = useState(rowsOf());
  const [which, choice] =
    numbers.length > 0
      ? [counted(numbers.length, "dead letter"), { sequenceNumbers: numbers }]
      : text
        ? [`every dead letter that matches “${text}”`, { search: { text, part } }]
        : ["all dead letters", {}];
  return html`
    <${Dialog} title="Resubmit ${which}" verb="Resubmit"
      onSubmit=${() => resubmit(path, { ...choice, edit: { properties: propertiesOf(rows) } }, numbers.length)}>
      <p class="muted">They leave ${shortPath(path)} and start again with a delivery count of 0. Properties that you add here are set on each.</p>
      <${PropertiesEditor} rows=${rows} onChange=${setRows} />
    <//>`;
}

/** @param {{ params: Params }} props */
export function ResubmitDialog({ params }) {
  const numbers = params.chosen?.split(",") ?? [];
  const path = params.letters ?? "";
  return numbers.length === 1
    ? html`<${One} path=${path} number=${numbers[0]} />`
    : html`<${Many} path=${path} numbers=${numbers} params=${params} />`;
}
