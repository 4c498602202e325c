import { Button, Empty, When, whenLoaded } from "../components/basics.js";
import { Body, preview } from "../components/body.js";
import { counted } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { linkTo, linkWith } from "../lib/route.js";

/** @import { Params } from "../lib/route.js" */

/** @param {{ session: Session, path: string }} props */
function SessionRow({ session, path }) {
  const { sessionId, lockedUntil } = session;
  return html`
    <tr>
      <td class="main"><a href=${linkTo("entity", { path, text: `sessionId=${sessionId}`, part: "property" })}>${sessionId}</a></td>
      <td class="size number">${counted(session.messageCount, "message")}</td>
      <td class="holder">
        ${
          lockedUntil
            ? html`<span class="badge busy">${session.holder}</span> <span class="muted">lock ends <${When} instant=${lockedUntil} /></span>`
            : html`<span class="muted">Nobody</span>`
        }
      </td>
      <td class="state">
        ${
          session.bodySize === undefined
            ? html`<span class="muted">None</span>`
            : html`<details><summary><code>${preview(session).slice(0, 200)}</code></summary><${Body} content=${session} /></details>`
        }
      </td>
    </tr>`;
}

/** @param {{ entity: Entity, params: Params }} props */
export function SessionsTab({ entity: { path }, params: { from } }) {
  return whenLoaded(
    useResource("sessions", { path, from }),
    (/** @type {{ sessions: Session[], next?: string }} */ { sessions, next }) =>
      sessions.length === 0 && !from
        ? html`<${Empty} icon="lock" title="No sessions">A session exists while it has messages, state or a holder.<//>`
        : html`
          <table class="rows sessions">
            <thead><tr><th>Session</th><th class="size">Holds</th><th>Held by</th><th>State</th></tr></thead>
            <tbody>${sessions.map((session) => html`<${SessionRow} key=${session.sessionId} session=${session} path=${path} />`)}</tbody>
          </table>
          <footer class="pager">
            ${from && html`<${Button} href=${linkWith({ from: undefined })}>First page<//>`}
            ${next && html`<${Button} href=${linkWith({ from: next })}>Next page<//>`}
          </footer>`,
  );
}
