import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Button, Empty, Notice } from "./components/basics.js";
import { Overlays } from "./components/dialog.js";
import { Brand, Sidebar } from "./components/sidebar.js";
import { CreateDialog } from "./dialogs/create.js";
import { ResubmitDialog } from "./dialogs/resubmit.js";
import { RuleDialog } from "./dialogs/rule.js";
import { SendDialog } from "./dialogs/send.js";
import { ShortcutsDialog } from "./dialogs/shortcuts.js";
import { useCell } from "./lib/cell.js";
import { shortPath, words } from "./lib/format.js";
import { html } from "./lib/html.js";
import { runShortcut } from "./lib/keyboard.js";
import { useRoute } from "./lib/route.js";
import { connect, connection } from "./lib/stream.js";
import { EntityView } from "./views/entity.js";
import { FaultsView } from "./views/faults.js";
import { KeyView } from "./views/key.js";
import { LiveView } from "./views/live.js";
import { MapView } from "./views/map.js";
import { MessagePanel } from "./views/message.js";
import { TimeView } from "./views/time.js";

const VIEWS = new Map(
  Object.entries({ live: LiveView, map: MapView, time: TimeView, faults: FaultsView, entity: EntityView }),
);
const DIALOGS = new Map(
  Object.entries({
    send: SendDialog,
    create: CreateDialog,
    rule: RuleDialog,
    resubmit: ResubmitDialog,
    shortcuts: ShortcutsDialog,
  }),
);

function UnknownView() {
  return html`
    <${Empty} icon="search" title="Nothing is at this address" action=${html`<${Button} href="#/live">Go to Live<//>`} />`;
}

function App() {
  const route = useRoute();
  const { view, params } = route;
  const state = useCell(connection);
  const [menuOpen, setMenuOpen] = useState(false);
  useEffect(() => {
    setMenuOpen(false);
    document.title = `${params.path ? shortPath(params.path) : words(view)} · Pocketbus`;
  }, [route]);
  if (state === "needsKey") return html`<${KeyView} />`;
  const OpenDialog = DIALOGS.get(params.dialog ?? "");
  return html`
    <div class="app ${menuOpen ? "menu-open" : ""} ${state}">
      <button type="button" class="button skip" onClick=${() => document.querySelector("main")?.focus()}>Skip to content</button>
      <header class="phone-bar">
        <${Brand} />
        <${Button} icon=${menuOpen ? "close" : "menu"} label="Menu" aria-expanded=${menuOpen} aria-controls="sidebar"
          onClick=${() => setMenuOpen(!menuOpen)} />
      </header>
      <${Sidebar} />
      <main tabindex="-1" key=${view + params.path}>
        ${state === "lost" && html`<${Notice}><strong>Disconnected.</strong> This is what was last seen. Trying again every second…<//>`}
        <${VIEWS.get(view) ?? UnknownView} params=${params} />
      </main>
      ${params.message && html`<${MessagePanel} key=${params.message + params.at + params.number + params.event} params=${params} />`}
      ${OpenDialog && state !== "connecting" && html`<${OpenDialog} params=${params} />`}
      <${Overlays} />
    </div>`;
}

addEventListener("keydown", runShortcut);
connect();
render(html`<${App} />`, document.body);
