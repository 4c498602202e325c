import { Badge, Button, Empty, EntityLink, Heading, Loading, Notice } from "../components/basics.js";
import { Chart, Figure } from "../components/chart.js";
import { askFirst } from "../components/dialog.js";
import { act } from "../lib/api.js";
import { shortCount, shortPath, words } from "../lib/format.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { go, linkTo, linkWith } from "../lib/route.js";
import { Graph } from "./map.js";
import { MessagesTab } from "./messages.js";
import { RulesTab } from "./rules.js";
import { SessionsTab } from "./sessions.js";
import { SettingsTab } from "./settings.js";

/** @import { Params } from "../lib/route.js" */

/**
 * The tabs that make sense for an entity, each with its label and count.
 * @param {Entity} entity
 * @returns {[string, string, number?][]}
 */
function tabsOf({ kind, counts, requiresSession, ruleCount }) {
  const isTopic = kind === "topic";
  /** @type {[boolean, string, string, number?][]} */
  const tabs = [
    [isTopic, "subscriptions", "Subscriptions"],
    [!isTopic, "available", "Waiting", counts.available],
    [!isTopic, "locked", "Locked", counts.locked],
    [!isTopic, "deferred", "Deferred", counts.deferred],
    [kind !== "subscription", "scheduled", "Scheduled", counts.scheduled],
    [!isTopic, "deadLettered", "Dead letters", counts.deadLettered],
    [counts.transferDeadLettered > 0, "transferDeadLettered", "Transfer dead letters", counts.transferDeadLettered],
    [requiresSession, "sessions", "Sessions"],
    [kind === "subscription", "rules", "Rules", ruleCount],
    [true, "settings", "Settings"],
  ];
  return tabs.filter(([shown]) => shown).map(([, ...tab]) => tab);
}

/** @param {{ entity: Entity }} props */
function SubscriptionsTab({ entity }) {
  const add = html`<${Button} icon="plus" href=${linkWith({ dialog: "create" })}>New subscription<//>`;
  const empty = html`<${Empty} icon="subscription" title="No subscriptions" action=${add}>A topic keeps nothing, so whatever is sent here now is lost.<//>`;
  return html`<${Graph} from=${entity.path} empty=${empty}><div class="toolbar"><span class="grow" />${add}</div><//>`;
}

const TABS = new Map(
  Object.entries({ subscriptions: SubscriptionsTab, sessions: SessionsTab, rules: RulesTab, settings: SettingsTab }),
);

/** @param {Entity} entity */
function deleteEntity({ kind, name, path }) {
  askFirst({
    title: `Delete the ${kind} ${name}?`,
    text: `Its ${kind === "topic" ? "subscriptions and their " : ""}messages go with it. This cannot be undone.`,
    verb: "Delete",
    run: async () => {
      await act("DELETE", "entity", { path });
      go(linkTo("live"));
      return `Deleted ${shortPath(path)}.`;
    },
  });
}

/** @param {{ entity: Entity }} props */
function Traits({ entity }) {
  const { kind, topic, status, forwardTo, forwardDeadLetteredMessagesTo: deadLettersTo } = entity;
  return html`
    <span class="traits">
      <span>${words(kind)}${topic && html` of <${EntityLink} path=${topic} />`}${entity.requiresSession && " with sessions"}</span>
      ${forwardTo && html`<span>Forwards to <${EntityLink} path=${forwardTo} /></span>`}
      ${deadLettersTo && html`<span>Dead letters go to <${EntityLink} path=${deadLettersTo} /></span>`}
      ${status !== "active" && html`<${Badge} name=${status} />`}
    </span>`;
}

/** @param {{ params: Params }} props */
export function EntityView({ params }) {
  /** @type {import("../lib/resource.js").Resource<EntityDetail>} */
  const { data: entity, error } = useResource("entity", { path: params.path });
  if (error?.status === 404) {
    const create = html`<${Button} icon="plus" href=${linkTo("live", { dialog: "create" })}>New entity<//>`;
    return html`<${Empty} icon="search" title="No such entity" action=${create}>“${params.path}” has been deleted, or never existed.<//>`;
  }
  if (!entity) return error ? html`<${Notice}>${error.message}<//>` : html`<${Loading} />`;
  const { counts, path } = entity;
  const tabs = tabsOf(entity);
  const [tab = ""] = tabs.find(([name]) => name === params.tab) ?? tabs[0] ?? [];
  return html`
    <${Heading} title=${entity.name} about=${html`<${Traits} entity=${entity} />`}>
      <${Button} icon="trash" label="Delete ${entity.kind}" onClick=${() => deleteEntity(entity)} />
      <${Button} icon="send" kind="primary" href=${linkWith({ dialog: "send" })}>Send<//>
    <//>
    <section class="figures" aria-label="Figures">
      ${
        entity.kind === "topic"
          ? html`<${Figure} label="Scheduled" value=${counts.scheduled} />`
          : html`
            <${Figure} label="Waiting" value=${counts.available} />
            <${Figure} label="Locked" value=${counts.locked} />
            <${Figure} label="Dead letters" tone="warning" value=${counts.deadLettered} />
            <${Figure} label="Consumers" value=${entity.consumers} />`
      }
      <${Chart} activity=${entity.activity} />
    </section>
    ${entity.lastError && html`<${Notice} tone="warning"><strong>A handler's last exception:</strong> ${entity.lastError}<//>`}
    <nav class="tabs" aria-label="Parts of the entity">
      ${tabs.map(
        ([name, label, amount = 0]) => html`
        <a href=${linkTo("entity", { path, tab: name })} aria-current=${name === tab ? "page" : undefined}>
          ${label}${amount > 0 && html`<span class="pill ${/dead/i.test(name) ? "warning" : ""}">${shortCount(amount)}</span>`}
        </a>`,
      )}
    </nav>
    <${TABS.get(tab) ?? MessagesTab} key=${tab} entity=${entity} tab=${tab} params=${params} />`;
}
