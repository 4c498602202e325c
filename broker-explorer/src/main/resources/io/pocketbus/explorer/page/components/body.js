import { useMemo, useState } from "preact/hooks";
import { bytes } from "../lib/format.js";
import { html } from "../lib/html.js";
import { Segments } from "./basics.js";

/** @import { Children } from "../lib/html.js" */

const JSON_TOKEN = /"(?:[^"\\]|\\.)*"|\{\s*\}|\[\s*\]|[{}[\],:]|[^\s{}[\],:"]+/g;
const MOST_COLOURED_TOKENS = 5000;
const DEEPEST_INDENT = 40;
const BYTES_A_ROW = 16;

/** @param {string} text */
export function isJson(text) {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Indents and colours JSON token by token. Parsing and printing it would round large numbers and merge repeated keys.
 * @param {string} text
 */
function formatJson(text) {
  const tokens = text.match(JSON_TOKEN) ?? [];
  const coloured = tokens.length <= MOST_COLOURED_TOKENS;
  let depth = 0;
  const newLine = (/** @type {number} */ change) => {
    depth += change;
    return `\n${"  ".repeat(Math.min(depth, DEEPEST_INDENT))}`;
  };
  const parts = tokens.map((token, index) => {
    if (token === "{" || token === "[") return token + newLine(1);
    if (token === "}" || token === "]") return newLine(-1) + token;
    if (token === ",") return token + newLine(0);
    if (token === ":") return ": ";
    const kind = tokens[index + 1] === ":" ? "key" : token.startsWith('"') ? "string" : "literal";
    return coloured ? html`<span class=${kind}>${token}</span>` : token;
  });
  return coloured ? parts : parts.join("");
}

/** @param {Content} content */
function bytesOf({ body, bodyBase64 = "" }) {
  return body === undefined
    ? Uint8Array.from(atob(bodyBase64), (c) => c.charCodeAt(0))
    : new TextEncoder().encode(body);
}

/** @param {Uint8Array} data */
function formatHex(data) {
  const rows = [];
  for (let offset = 0; offset < data.length; offset += BYTES_A_ROW) {
    const row = [...data.subarray(offset, offset + BYTES_A_ROW)];
    const digits = row.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
    const letters = row.map((byte) => (byte >= 32 && byte < 127 ? String.fromCharCode(byte) : "·")).join("");
    rows.push(`${offset.toString(16).padStart(5, "0")}  ${digits.padEnd(3 * BYTES_A_ROW)} ${letters}`);
  }
  return rows.join("\n");
}

/**
 * A body on one line, for a list.
 * @param {Partial<Content>} content
 */
export const preview = ({ body, bodySize = 0 }) => body ?? `${bytes(bodySize)} of binary data`;

/**
 * A body as formatted JSON, text or hex.
 * @param {{ content: Content, children?: Children }} props
 */
export function Body({ content, children }) {
  const { body, bodyBase64 } = content;
  const json = useMemo(() => body !== undefined && isJson(body), [body]);
  const [chosen, choose] = useState("");
  const format = chosen || (json ? "json" : body === undefined ? "hex" : "text");
  const shown = useMemo(() => {
    if (format === "hex") return formatHex(bytesOf(content));
    return format === "json" && json ? formatJson(body ?? "") : (body ?? new TextDecoder().decode(bytesOf(content)));
  }, [body, bodyBase64, format]);
  if (content.bodySize === 0) return html`<p class="muted">The body is empty.</p>`;
  return html`
    <div class="toolbar">
      <${Segments} label="Format" chosen=${format} onChoose=${choose}
        choices=${{ ...(json && { json: "JSON" }), text: "Text", hex: "Hex" }} />
      <span class="muted grow">${bytes(content.bodySize)}${content.bodyTruncated && ", of which this is the start"}</span>
      ${children}
    </div>
    <pre class="code ${format}" tabindex="0">${shown}</pre>`;
}
