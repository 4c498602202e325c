// Times the views on the namespace of Load.java, and the page's responsiveness under its traffic.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { CLASS_PATH, launchBrowser } from "./fixture.js";

const ROUNDS = 7;
const TRAFFIC_MILLIS = 8000;

/** Each view's address, and an element that is there only once its data is. */
const VIEWS = {
  live: ["live", ".sent .row-link"],
  map: ["map", ".node"],
  "first page": ["entity?path=queue-0", ".held .row-link"],
  "last page": ["entity?path=queue-0&from=999951", ".held .row-link"],
  message: ["nowhere?message=order-999999", ".timeline li"],
  time: ["time", "main .empty"],
  "search to the end": ["entity?path=queue-0&text=order-999999", ".held .row-link"],
};

const load = spawn("java", ["-Xmx3g", "-cp", CLASS_PATH, "src/test/browser/Load.java"], {
  stdio: ["pipe", "pipe", "inherit"],
});
process.once("exit", () => load.kill());
const [url] = await once(createInterface(load.stdout), "line");
const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });

/**
 * The milliseconds from a change of address until the frame that shows the element.
 * @param {string[]} view
 */
function timeToShow(view) {
  return page.evaluate(async ([address, selector = ""]) => {
    const frame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    location.hash = "#/nowhere";
    await new Promise((resolve) => setTimeout(resolve, 200));
    const start = performance.now();
    location.hash = `#/${address}`;
    do await frame();
    while (!document.querySelector(selector));
    return Math.round(performance.now() - start);
  }, view);
}

async function timeViews() {
  /** @type {Record<string, object>} */
  const table = {};
  for (const [name, view] of Object.entries(VIEWS)) {
    const times = [];
    for (let round = 0; round < (name.startsWith("search") ? 3 : ROUNDS); round++) times.push(await timeToShow(view));
    table[name] = { "first, ms": times[0], "median, ms": times.toSorted((a, b) => a - b)[times.length >> 1] };
  }
  console.table(table);
}

await page.goto(`${url}#/nowhere`);
await page.locator(".tree a").first().waitFor();
await timeViews();

load.stdin.write("\n");
await timeToShow(VIEWS.live);
await page.waitForTimeout(2000);
const accepted = async () => (await (await fetch(`${url}api/namespace`)).json()).counts.accepted;
const [before, start] = [await accepted(), performance.now()];
const gaps = await page.evaluate(async (millis) => {
  const between = [];
  for (let last = performance.now(), end = last + millis; last < end; last += between.at(-1) ?? 0) {
    await new Promise(requestAnimationFrame);
    between.push(performance.now() - last);
  }
  return between.sort((a, b) => a - b);
}, TRAFFIC_MILLIS);
console.table({
  "messages a second": Math.round((((await accepted()) - before) * 1000) / (performance.now() - start)),
  "frames a second": Math.round((gaps.length * 1000) / TRAFFIC_MILLIS),
  "longest frame, ms": Math.round(gaps.at(-1) ?? 0),
});
await page.screenshot({ path: "target/screenshots/load.png" });
await browser.close();
load.kill();
