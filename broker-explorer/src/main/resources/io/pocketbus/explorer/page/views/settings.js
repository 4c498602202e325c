import { useState } from "preact/hooks";
import { Button, Notice } from "../components/basics.js";
import { announce } from "../components/dialog.js";
import { SettingsFields, useSettings, valuesOf } from "../components/settings-form.js";
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";

/** @param {{ entity: EntityDetail }} props */
export function SettingsTab({ entity }) {
  const settings = useSettings(entity.kind);
  const [edits, setEdits] = useState({});
  const [failure, setFailure] = useState("");
  const untouched = Object.keys(edits).length === 0;

  function discard() {
    setEdits({});
    setFailure("");
  }

  /** @param {Event} event */
  function save(event) {
    event.preventDefault();
    act("PATCH", "entity", { path: entity.path }, { settings: valuesOf(settings, edits) }).then(
      () => {
        discard();
        announce("Saved.");
      },
      (error) => setFailure(error.message),
    );
  }

  return html`
    <form class="card stack" onSubmit=${save}>
      <${SettingsFields} settings=${settings} values=${entity.settings} edits=${edits} onEdit=${setEdits} />
      ${failure && html`<${Notice}>${failure}<//>`}
      <div class="actions">
        <${Button} disabled=${untouched} onClick=${discard}>Discard<//>
        <${Button} type="submit" kind="primary" disabled=${untouched}>Save<//>
      </div>
    </form>`;
}
