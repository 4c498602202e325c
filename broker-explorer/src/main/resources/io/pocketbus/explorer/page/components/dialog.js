import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { Cell, useCell } from "../lib/cell.js";
import { html } from "../lib/html.js";
import { amend } from "../lib/route.js";
import { Button, Notice } from "./basics.js";

/** @import { Children } from "../lib/html.js" */
/** @typedef {{ title: string, text: string, verb: string, run: () => Promise<string> }} Question */

const TOAST_MILLIS = 4000;
const question = new Cell(/** @type {Question | undefined} */ (undefined));
const toast = new Cell(/** @type {{ text: string, failed: boolean } | undefined} */ (undefined));

/**
 * Says briefly what has been done.
 * @param {string} text
 */
export function announce(text, failed = false) {
  const shown = { text, failed };
  toast.set(shown);
  setTimeout(() => toast.value === shown && toast.set(undefined), failed ? 2 * TOAST_MILLIS : TOAST_MILLIS);
}

/**
 * Runs a step that needs no question, and announces what it returns or why it failed.
 * @param {() => Promise<string | void>} step
 */
export function attempt(step) {
  step().then(
    (text) => text && announce(text),
    (error) => announce(error.message, true),
  );
}

/**
 * Asks before a step that cannot be undone.
 * @param {Question} asked
 */
export const askFirst = (asked) => question.set(asked);

const closeAddressedDialog = () => amend({ dialog: undefined, rule: undefined, letters: undefined, chosen: undefined });

/**
 * A modal form. It closes once onSubmit has succeeded, and announces what that returns.
 * @param {{ title: string, verb?: string, kind?: string, size?: string, disabled?: boolean,
 *   onSubmit?: () => Promise<string>, onClose?: () => void, children: Children }} props
 */
export function Dialog({
  title,
  verb,
  kind = "primary",
  size = "",
  disabled,
  onSubmit,
  onClose = closeAddressedDialog,
  children,
}) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  const titleId = useId();
  const [failure, setFailure] = useState("");
  const [busy, setBusy] = useState(false);
  useLayoutEffect(() => element.current?.showModal(), []);
  const close = () => element.current?.close();

  /** @param {Event} event */
  async function submit(event) {
    event.preventDefault();
    if (!onSubmit || busy) return;
    setBusy(true);
    try {
      announce(await onSubmit());
      close();
    } catch (error) {
      setFailure(/** @type {Error} */ (error).message);
      setBusy(false);
    }
  }

  return html`
    <dialog ref=${element} class=${size} aria-labelledby=${titleId} onClose=${onClose}>
      <form onSubmit=${submit} onInput=${() => setFailure("")}>
        <h2 id=${titleId}>${title}</h2>
        <div class="dialog-body">${children}</div>
        ${failure && html`<${Notice}>${failure}<//>`}
        <footer class="actions">
          <${Button} onClick=${close}>${verb ? "Cancel" : "Close"}<//>
          ${verb && html`<${Button} type="submit" kind=${kind} disabled=${disabled || busy}>${verb}<//>`}
        </footer>
      </form>
    </dialog>`;
}

/** The question and the announcement, if there is one. */
export function Overlays() {
  const asked = useCell(question);
  const shown = useCell(toast);
  return html`
    ${
      asked &&
      html`
      <${Dialog} title=${asked.title} verb=${asked.verb} kind="danger" size="narrow" onSubmit=${asked.run}
        onClose=${() => question.set(undefined)}><p>${asked.text}</p><//>`
    }
    <div class="toasts" role="status">${shown && html`<p class=${shown.failed ? "failed" : ""}>${shown.text}</p>`}</div>`;
}
