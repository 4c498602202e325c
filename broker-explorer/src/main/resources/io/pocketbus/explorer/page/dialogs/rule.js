import { useState } from "preact/hooks";
import { Badge, Notice, Segments, TextField } from "../components/basics.js";
import { Dialog } from "../components/dialog.js";
import { MESSAGE_TYPES, PropertiesEditor, propertiesOf, rowsOf } from "../components/properties-editor.js";
import { ValuesRead } from "../components/verdicts.js";
import { act } from "../lib/api.js";
import { words } from "../lib/format.js";
import { html, onText } from "../lib/html.js";
import { usePreview, useResource } from "../lib/resource.js";

/** @import { ApiError } from "../lib/api.js" */
/** @import { Resource } from "../lib/resource.js" */

/** The part of Azure's wording that the mark does not already show. */
const SQL_MISTAKE = /Additional details= (.*)]$/m;
const { uuid: _uuid, decimal: _decimal, uri: _uri, ...RULE_TYPES } = MESSAGE_TYPES;

/**
 * A field for SQL, which marks the place of its error.
 * @param {{ label: string, value: string, placeholder: string, error?: ApiError, onChange: (text: string) => void }} props
 */
function SqlField({ label, value, placeholder, error, onChange, ...rest }) {
  const at = error?.position ?? -1;
  const [wrong = " "] = /^(\w+|.)/su.exec(value.slice(at)) ?? [];
  return html`
    <label class="field">
      <span>${label}</span>
      <textarea rows="3" spellcheck=${false} placeholder=${placeholder} aria-invalid=${error !== undefined} value=${value} onInput=${onText(onChange)} ...${rest} />
    </label>
    ${
      error &&
      html`
      <${Notice}>
        ${at >= 0 && html`<pre class="mistake">${value.slice(0, at)}<mark>${wrong}</mark>${value.slice(at + wrong.length)}</pre>`}
        ${SQL_MISTAKE.exec(error.message)?.[1] ?? error.message}
      <//>`
    }`;
}

/** @param {{ trial: Resource<RuleTrial> }} props */
function Trial({ trial: { data, error } }) {
  if (error && !error.field) return html`<${Notice} tone="warning">${error.message}<//>`;
  if (!data) return html`<p class="muted">A valid filter is tried here on the topic's latest messages.</p>`;
  if (data.messages.length === 0)
    return html`<p class="muted">The rule is valid. The topic has had no messages lately to try it on.</p>`;
  return html`
    <ol class="route">
      ${data.messages.map(
        ({ messageId, subject, verdict }) => html`
        <li class="card">
          <div class="spread"><span><strong>${subject}</strong> <code class="muted">${messageId}</code></span><${Badge} name=${verdict.outcome} /></div>
          <${ValuesRead} verdict=${verdict} />
        </li>`,
      )}
    </ol>`;
}

/** @param {{ path: string, rule?: Rule, others: Rule[] }} props */
function RuleForm({ path, rule, others }) {
  const { properties, ...wanted } = rule?.correlation ?? {};
  const [name, setName] = useState(rule?.name ?? "");
  const [kind, setKind] = useState(rule?.correlation ? "correlation" : "sql");
  const [sql, setSql] = useState(rule?.sql ?? "");
  const [action, setAction] = useState(rule?.action ?? "");
  const [fields, setFields] = useState(wanted);
  /** @type {Resource<{ fields: HeaderName[] }>} */
  const nameable = useResource("correlation-fields");
  const [rows, setRows] = useState(rowsOf(properties));
  const correlation = {
    ...Object.fromEntries(Object.entries(fields).filter(([, value]) => value)),
    properties: propertiesOf(rows),
  };
  const body = {
    ...(kind === "sql" ? { sql, parameters: rule?.parameters } : { correlation }),
    ...(action.trim() && { action, actionParameters: rule?.actionParameters }),
  };
  /** @type {Resource<RuleTrial>} */
  const trial = usePreview("rule/try", { path }, kind === "sql" && !sql.trim() ? undefined : body);
  const errorIn = (/** @type {string} */ field) => (trial.error?.field === field ? trial.error : undefined);
  const catchAll = !rule && others.find(({ filter }) => filter === "1=1");
  const save = () =>
    act(rule ? "PUT" : "POST", "rule", { path, name: name.trim() }, body).then(() => `Saved the rule ${name}.`);

  return html`
    <${Dialog} title=${rule ? `Edit the rule ${rule.name}` : "New rule"} size="wide" verb="Save" onSubmit=${save}>
      <div class="columns">
        <div class="stack">
          ${!rule && html`<${TextField} label="Name" required autofocus value=${name} onChange=${setName} />`}
          <${Segments} label="Kind of filter" chosen=${kind} onChoose=${setKind} choices=${{ sql: "SQL", correlation: "Correlation" }} />
          ${
            kind === "sql"
              ? html`<${SqlField} label="Filter" autofocus=${rule !== undefined} placeholder="region = 'eu' AND total > 100" value=${sql} error=${errorIn("sql")} onChange=${setSql} />`
              : html`
                <div class="field-grid">
                  ${nameable.data?.fields.map(
                    (field) => html`
                    <${TextField} label=${words(field)} value=${fields[field]}
                      onChange=${(/** @type {string} */ value) => setFields({ ...fields, [field]: value })} />`,
                  )}
                </div>
                <${PropertiesEditor} rows=${rows} types=${RULE_TYPES} onChange=${setRows} />`
          }
          <${SqlField} label="Action, if any" placeholder="SET priority = 'high'" value=${action} error=${errorIn("action")} onChange=${setAction} />
          ${catchAll && html`<${Notice} tone="quiet">The rule ${catchAll.name} selects every message. Delete it to let this one filter.<//>`}
        </div>
        <section class="preview" aria-label="Trial"><h3>On recent messages</h3><${Trial} trial=${trial} /></section>
      </div>
    <//>`;
}

/** @param {{ params: import("../lib/route.js").Params }} props */
export function RuleDialog({ params }) {
  /** @type {Resource<{ rules: Rule[] }>} */
  const { data, error } = useResource("rules", { path: params.path });
  if (error) return html`<${Dialog} title="Rule" size="narrow"><${Notice}>${error.message}<//><//>`;
  return (
    data &&
    html`<${RuleForm} path=${params.path} rule=${data.rules.find(({ name }) => name === params.rule)} others=${data.rules} />`
  );
}
