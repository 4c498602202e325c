import { useState } from "preact/hooks";
import { Button, Empty, Heading, SelectField, TextField, whenLoaded } from "../components/basics.js";
import { askFirst, attempt } from "../components/dialog.js";
import { act } from "../lib/api.js";
import { useCell } from "../lib/cell.js";
import { counted, shortPath, words } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { entities } from "../lib/stream.js";

const OPERATIONS = [
  "send",
  "receive",
  "peek",
  "complete",
  "abandon",
  "defer",
  "deadLetter",
  "renewLock",
  "acceptSession",
  "sessionState",
  "cancelScheduled",
  "commit",
];
const EFFECTS = ["serverBusy", "timeout", "connection", "lostAcknowledgement", "lostCompletion", "lostLocks"];
const LATEST_SHOWN = 100;

const choicesOf = (/** @type {string[]} */ names) => names.map((name) => [name, words(name)]);

function PlanForm() {
  const paths = (useCell(entities) ?? []).map(({ path }) => [path, shortPath(path)]);
  const [plan, setPlan] = useState({ count: "1", operation: "send", effect: "serverBusy", path: "" });
  const bound = (/** @type {keyof typeof plan} */ name) => ({
    value: plan[name],
    onChange: (/** @type {string} */ value) => setPlan({ ...plan, [name]: value }),
  });
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    const body = { ...plan, count: Number(plan.count), path: plan.path || undefined };
    attempt(() => act("POST", "faults", {}, body).then(() => "The fault is planned."));
  }
  return html`
    <form class="card plan" onSubmit=${submit}>
      <${TextField} label="Fail the next" type="number" min="1" required ...${bound("count")} />
      <${SelectField} label="Calls of" choices=${choicesOf(OPERATIONS)} ...${bound("operation")} />
      <${SelectField} label="On" choices=${[["", "Any entity"], ...paths]} ...${bound("path")} />
      <${SelectField} label="With" choices=${choicesOf(EFFECTS)} ...${bound("effect")} />
      <${Button} type="submit" kind="primary">Plan fault<//>
    </form>`;
}

/** @param {{ verb: string, operation: string, text: string }} props */
function StrikeNow({ verb, operation, text }) {
  const run = () => act("POST", operation).then(() => "Done.");
  return html`<${Button} onClick=${() => askFirst({ title: `${verb}?`, text, verb, run })}>${verb}<//>`;
}

export function FaultsView() {
  const clear = () => attempt(() => act("DELETE", "faults").then(() => "No faults are planned now."));
  return html`
    <${Heading} title="Faults" about="Make the namespace fail as Azure sometimes does, and watch your clients cope.">
      <${StrikeNow} verb="Lose locks" operation="faults/lose-locks" text="Every message and session lock is taken away, as in a service update." />
      <${StrikeNow} verb="Drop connections" operation="faults/drop-connections" text="Every client loses its locks, sessions and open transactions." />
    <//>
    <${PlanForm} />
    ${whenLoaded(useResource("faults"), (/** @type {Faults} */ { pending, injected }) =>
      pending.length + injected.length === 0
        ? html`<${Empty} icon="faults" title="No faults">Planned faults wait here until a call meets them.<//>`
        : html`
          ${
            pending.length > 0 &&
            html`
            <div class="toolbar"><h3 class="grow">Planned</h3><${Button} onClick=${clear}>Call off all<//></div>
            <ul class="card lines">
              ${pending.map(
                ({ operation, effect, path, remaining }) => html`
                <li><span class="badge warning">${words(effect)}</span> ${words(operation)} on ${path ? shortPath(path) : "any entity"}, ${counted(remaining, "more time")}</li>`,
              )}
            </ul>`
          }
          ${
            injected.length > 0 &&
            html`
            <h3>Struck</h3>
            <ul class="card lines">${injected
              .slice(-LATEST_SHOWN)
              .reverse()
              .map((line) => html`<li><code>${line}</code></li>`)}</ul>`
          }`,
    )}`;
}
