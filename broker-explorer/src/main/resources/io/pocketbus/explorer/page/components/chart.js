import { count } from "../lib/format.js";
import { html } from "../lib/html.js";

const HEIGHT = 40;
const AVERAGED_SECONDS = 5;

/** @param {number[]} perSecond */
function rate(perSecond) {
  // The last second is still being counted.
  const recent = perSecond.slice(-AVERAGED_SECONDS - 1, -1);
  const mean = recent.reduce((sum, each) => sum + each, 0) / AVERAGED_SECONDS;
  return `${mean < 10 ? mean.toFixed(1) : count(Math.round(mean))}/s`;
}

/**
 * Messages in and out, for each second of the last minute.
 * @param {{ activity: Activity }} props
 */
export function Chart({ activity: { arrived, left } }) {
  const scale = (HEIGHT - 2) / Math.max(2, ...arrived, ...left);
  const bars = arrived.map((amount, second) => `M${second + 0.5} ${HEIGHT}v${-amount * scale}`).join("");
  const line = left.slice(0, -1).map((amount, second) => `${second + 0.5},${HEIGHT - 0.5 - amount * scale}`);
  return html`
    <figure class="chart">
      <figcaption>
        <span>Last minute</span>
        <span class="in">in ${rate(arrived)}</span><span class="out">out ${rate(left)}</span>
      </figcaption>
      <svg viewBox="0 0 ${arrived.length} ${HEIGHT}" preserveAspectRatio="none" aria-hidden="true">
        <path d=${bars} /><polyline points=${line.join(" ")} />
      </svg>
    </figure>`;
}

/** @param {{ label: string, value: number, tone?: Tone, href?: string }} props */
export function Figure({ label, value, tone, href }) {
  return html`
    <${href ? "a" : "div"} class="figure ${value > 0 && tone ? tone : ""}" href=${href}>
      <span>${label}</span><strong>${count(value)}</strong>
    <//>`;
}
