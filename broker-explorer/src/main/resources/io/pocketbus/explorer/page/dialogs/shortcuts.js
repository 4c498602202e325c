import { Dialog } from "../components/dialog.js";
import { html } from "../lib/html.js";
import { SHORTCUTS } from "../lib/keyboard.js";

export function ShortcutsDialog() {
  return html`
    <${Dialog} title="Keyboard shortcuts" size="narrow">
      <dl class="facts">${SHORTCUTS.map(({ key, does }) => html`<dt><kbd>${key}</kbd></dt><dd>${does}</dd>`)}</dl>
    <//>`;
}
