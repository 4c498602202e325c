import { go, linkWith, messageLink, route } from "./route.js";

/** @param {number} step */
function moveAmongRows(step) {
  const rows = [.../** @type {NodeListOf<HTMLAnchorElement>} */ (document.querySelectorAll("main .row-link"))];
  const present = rows.findIndex((row) => row.matches(":focus"));
  const opened = rows.findIndex((row) => row.closest("[aria-current=true]"));
  const next = rows[Math.max(0, (present < 0 ? opened : present) + step)];
  next?.focus();
  if (route.value.params.message) next?.click();
}

function focusSearch() {
  const field = document.querySelector("main [type=search]") ?? document.querySelector("[type=search]");
  /** @type {HTMLElement | null} */ (field)?.focus();
}

/** @type {{ key: string, does: string, run: () => void }[]} */
export const SHORTCUTS = [
  { key: "j", does: "Next row", run: () => moveAmongRows(1) },
  { key: "k", does: "Previous row", run: () => moveAmongRows(-1) },
  { key: "Escape", does: "Close the message", run: () => go(messageLink()) },
  { key: "/", does: "Search this view", run: focusSearch },
  { key: "e", does: "Find an entity", run: () => document.getElementById("entity-filter")?.focus() },
  { key: "s", does: "Send a message", run: () => go(linkWith({ dialog: "send" })) },
  { key: "l", does: "Live", run: () => go("#/live") },
  { key: "m", does: "Map", run: () => go("#/map") },
  { key: "t", does: "Time", run: () => go("#/time") },
  { key: "?", does: "This list", run: () => go(linkWith({ dialog: "shortcuts" })) },
];

/** @param {KeyboardEvent} event */
export function runShortcut(event) {
  const typing =
    event.target instanceof Element && event.target.matches("input:not([type=checkbox]), textarea, select");
  if (typing || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  const shortcut = SHORTCUTS.find(({ key }) => key === event.key);
  if (shortcut) {
    event.preventDefault();
    shortcut.run();
  }
}
