import { useState } from "preact/hooks";
import { Button, Notice, TextField } from "../components/basics.js";
import { hasKey, rememberKey } from "../lib/api.js";
import { html } from "../lib/html.js";
import { connect, connection } from "../lib/stream.js";

export function KeyView() {
  const [key, setKey] = useState("");
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    rememberKey(key.trim());
    connection.set("connecting");
    connect();
  }
  return html`
    <form class="card stack key" onSubmit=${submit}>
      <img src="icon.svg" alt="" width="40" height="40" />
      <h1>This server has a key</h1>
      <${TextField} label="Key" type="password" required autofocus value=${key} onChange=${setKey}
        hint="The SharedAccessKey of its connection string. Only this tab keeps it." />
      ${hasKey() && html`<${Notice}>That is not the server's key.<//>`}
      <${Button} type="submit" kind="primary">Open the explorer<//>
    </form>`;
}
