import { html } from "../lib/html.js";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  live: "M1.5 8h3l2-5 3 10 2-5h3",
  map: "M1.5 6.5h4v3h-4zM10.5 2h4v3h-4zM10.5 11h4v3h-4zM5.5 8H8M10.5 3.5H8v9h2.5",
  time: "M8 1.8a6.2 6.2 0 1 0 0 12.4A6.2 6.2 0 0 0 8 1.8zM8 4.5V8l2.5 1.5",
  faults: "M9 1.5 3 9h4.5L7 14.5 13 7H8.5z",
  queue: "M2 4h12M2 8h12M2 12h8",
  topic: "M1.5 8H6l4-4.5h4.5M6 8h8.5M6 8l4 4.5h4.5",
  subscription: "M2 3h12L9.5 8.5V13l-3-1.5v-3z",
  send: "M14 2 7 9M14 2 9.5 14 7 9 2 6.5z",
  plus: "M8 3v10M3 8h10",
  close: "M4 4l8 8M12 4l-8 8",
  trash: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.6 9h6.8l.6-9",
  resubmit: "M2.5 2.5v4h4M2.8 6.5A5.5 5.5 0 1 1 3 10.5",
  edit: "M11 2.5 13.5 5l-8 8-3 .5.5-3z",
  download: "M8 2v8M4.5 7 8 10.5 11.5 7M3 13.5h10",
  search: "M7 2.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM10.5 10.5 14 14",
  warning: "M8 2 1.5 13.5h13zM8 6.5v3M8 11.5v.01",
  pause: "M5.5 3v10M10.5 3v10",
  play: "M4.5 2.5v11L13 8z",
  step: "M3 3v10l7-5zM13 3v10",
  menu: "M2 4h12M2 8h12M2 12h12",
  theme: "M13.5 9.5A6 6 0 0 1 6.5 2.5a6 6 0 1 0 7 7z",
  code: "M5 4.5 1.5 8 5 11.5M11 4.5 14.5 8 11 11.5",
  keys: "M1.5 4h13v8h-13zM5 9.5h6M4.5 6.5h.01M8 6.5h.01M11.5 6.5h.01",
  lock: "M3.5 7h9v6.5h-9zM5.5 7V5a2.5 2.5 0 0 1 5 0v2",
  copy: "M5.5 5.5h8v8h-8zM10.5 3.5v-1h-8v8h1",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true"><path d=${PATHS[name]} /></svg>`;
}
