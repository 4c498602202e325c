import { useState } from "preact/hooks";
import { Notice, Segments, SelectField, TextField } from "../components/basics.js";
import { Dialog } from "../components/dialog.js";
import { SettingsFields, useSettings, valuesOf } from "../components/settings-form.js";
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { entityLink, go } from "../lib/route.js";
import { entities } from "../lib/stream.js";

/** @param {{ params: import("../lib/route.js").Params }} props */
export function CreateDialog({ params }) {
  const topics = (entities.value ?? []).filter(({ kind }) => kind === "topic").map(({ path }) => path);
  const openTopic = topics.find((path) => path === params.path);
  const [kind, setKind] = useState(/** @type {EntityKind} */ (openTopic ? "subscription" : "queue"));
  const [topic, setTopic] = useState(openTopic ?? topics[0]);
  const [name, setName] = useState("");
  const [edits, setEdits] = useState({});
  const settings = useSettings(kind);
  const inTopic = kind === "subscription";

  async function create() {
    const body = { kind, name: name.trim(), topic: inTopic ? topic : undefined, settings: valuesOf(settings, edits) };
    /** @type {Entity} */
    const created = await act("POST", "entities", {}, body);
    go(entityLink(created.path));
    return `Created the ${kind} ${created.name}.`;
  }

  return html`
    <${Dialog} title="New entity" verb="Create" disabled=${inTopic && !topic} onSubmit=${create}>
      <${Segments} label="Kind" chosen=${kind} onChoose=${setKind} choices=${{ queue: "Queue", topic: "Topic", subscription: "Subscription" }} />
      ${inTopic && !topic && html`<${Notice} tone="quiet">A subscription needs a topic. Create one first.<//>`}
      <div class="field-grid">
        ${inTopic && topic && html`<${SelectField} label="Topic" value=${topic} onChange=${setTopic} choices=${topics.map((path) => [path, path])} />`}
        <${TextField} label="Name" required autofocus value=${name} onChange=${setName} />
      </div>
      <details>
        <summary>Settings</summary>
        <div class="stack"><${SettingsFields} settings=${settings} edits=${edits} onEdit=${setEdits} /></div>
      </details>
    <//>`;
}
