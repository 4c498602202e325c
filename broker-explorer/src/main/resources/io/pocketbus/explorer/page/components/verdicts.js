import { html } from "../lib/html.js";
import { Badge } from "./basics.js";

/** @param {{ type?: string, value?: string | null }} props */
export function Value({ type, value }) {
  if (type === undefined) return html`<em class="muted">absent</em>`;
  return html`<code class=${type === "string" ? "string" : "literal"}>${value ?? "null"}</code> <small class="type">${type}</small>`;
}

/**
 * What a rule makes of a message, beside the values that it read.
 * @param {{ verdict: Verdict }} props
 */
export function RuleVerdict({ verdict }) {
  return html`
    <div class="verdict">
      <div class="spread">
        <span><span class="muted">${verdict.rule}:</span> <code>${verdict.filter}</code></span>
        <${Badge} name=${verdict.outcome} />
      </div>
      <${ValuesRead} verdict=${verdict} />
    </div>`;
}

/** @param {{ verdict: Verdict }} props */
export function ValuesRead({ verdict }) {
  return html`
    ${
      verdict.values.length > 0 &&
      html`
      <ul class="values">
        ${verdict.values.map((read) => html`<li><code>${read.name}</code> <span class="muted">is</span> <${Value} ...${read} /></li>`)}
      </ul>`
    }
    ${verdict.error && html`<p class="failure">${verdict.error}</p>`}`;
}
