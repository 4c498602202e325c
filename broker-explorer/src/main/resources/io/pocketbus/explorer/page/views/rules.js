import { Button, Empty, whenLoaded } from "../components/basics.js";
import { askFirst } from "../components/dialog.js";
import { act } from "../lib/api.js";
import { html } from "../lib/html.js";
import { useResource } from "../lib/resource.js";
import { linkWith } from "../lib/route.js";

/**
 * @param {string} path
 * @param {string} name
 * @param {boolean} last
 */
function deleteRule(path, name, last) {
  askFirst({
    title: `Delete the rule ${name}?`,
    text: last
      ? "It is the last, and a subscription without rules gets no messages."
      : "Messages that only it selects will no longer arrive.",
    verb: "Delete",
    run: () => act("DELETE", "rule", { path, name }).then(() => `Deleted the rule ${name}.`),
  });
}

/** @param {{ entity: Entity }} props */
export function RulesTab({ entity: { path } }) {
  const add = html`<${Button} icon="plus" href=${linkWith({ dialog: "rule" })}>New rule<//>`;
  return whenLoaded(useResource("rules", { path }), (/** @type {{ rules: Rule[] }} */ { rules }) =>
    rules.length === 0
      ? html`<${Empty} icon="subscription" title="No rules" action=${add}>A subscription without rules gets no messages.<//>`
      : html`
        <div class="toolbar"><span class="muted grow">A message arrives if any rule selects it.</span>${add}</div>
        ${rules.map(
          (rule) => html`
          <article class="card rule" key=${rule.name}>
            <div class="spread">
              <h3>${rule.name} <small class="type">${rule.correlation ? "correlation" : "SQL"}</small></h3>
              <div class="actions">
                <${Button} icon="edit" kind="plain" label="Edit ${rule.name}" href=${linkWith({ dialog: "rule", rule: rule.name })} />
                <${Button} icon="trash" kind="plain" label="Delete ${rule.name}" onClick=${() => deleteRule(path, rule.name, rules.length === 1)} />
              </div>
            </div>
            <dl class="facts">
              <dt>Filter</dt><dd><code>${rule.filter}</code></dd>
              ${rule.action && html`<dt>Action</dt><dd><code>${rule.action}</code></dd>`}
            </dl>
          </article>`,
        )}`,
  );
}
