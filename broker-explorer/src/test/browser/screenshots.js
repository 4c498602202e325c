// Photographs every screen of the demo in light, in dark and on a phone, into target/screenshots.
// With an argument, only the screens and looks whose "name-look" matches it.
import { launchBrowser, startServer } from "./fixture.js";

/** @import { Page } from "playwright-core" */

const LOOKS = /** @type {const} */ ({
  light: { colorScheme: "light", deviceScaleFactor: 2, viewport: { width: 1440, height: 860 } },
  dark: { colorScheme: "dark", viewport: { width: 1440, height: 860 } },
  phone: { colorScheme: "light", viewport: { width: 390, height: 800 } },
});

const wanted = new RegExp(process.argv[2] ?? "");
const [demo, empty, browser] = await Promise.all([startServer("--demo"), startServer(), launchBrowser()]);
const keyed = await startServer("--key=secret");
const { messages } = await demo.api("GET", "messages?path=payments/$deadletterqueue");
const declined = messages.findLast((/** @type {HeldMessage} */ held) => held.deadLetterReason === "CardDeclined");
const message = `message=${declined.message.messageId}`;
await demo.api("POST", "faults", { operation: "peek", effect: "timeout", path: "shipments", count: 3 });
await demo.api("POST", "faults", { operation: "receive", effect: "serverBusy", count: 2 });

/** @param {Page} page */
async function fillDraft(page) {
  await page.getByLabel("Subject").fill("OrderPlaced");
  await page.getByRole("textbox", { name: "Body" }).fill('{"order": 77, "total": 320}');
  await page.getByRole("button", { name: "Add property" }).click();
  await page.getByLabel("Property name").fill("total");
  await page.getByLabel("Property type").selectOption("int");
  await page.getByLabel("Property value").fill("320");
}

/** @type {[string, string, ((page: Page) => Promise<unknown>)?][]} */
const SCREENS = [
  ["live", `${demo.url}#/live`],
  [
    "message",
    `${demo.url}#/live?${message}`,
    (page) => page.locator(".lost:nth-child(3)").waitFor({ timeout: 90_000 }),
  ],
  [
    "verdicts",
    `${demo.url}#/live?only=lost&${message}`,
    (page) => page.getByRole("region", { name: "Rules" }).scrollIntoViewIfNeeded(),
  ],
  ["map", `${demo.url}#/map`],
  ["path", `${demo.url}#/map?${message}`],
  ["topic", `${demo.url}#/entity?path=orders`],
  ["scheduled", `${demo.url}#/entity?path=reminders&tab=scheduled`],
  ["dead-letters", `${demo.url}#/entity?path=payments&tab=deadLettered&text=EUR`],
  [
    "resubmit",
    `${demo.url}#/entity?path=payments&dialog=resubmit&letters=payments/$deadletterqueue&chosen=${declined.sequenceNumber}`,
  ],
  ["sessions", `${demo.url}#/entity?path=shipments&tab=sessions`],
  ["rules", `${demo.url}#/entity?path=orders/Subscriptions/fraud-review&tab=rules`],
  ["rule", `${demo.url}#/entity?path=orders/Subscriptions/customs&tab=rules&dialog=rule&rule=abroad`],
  [
    "mistake",
    `${demo.url}#/entity?path=orders/Subscriptions/customs&dialog=rule`,
    (page) => page.getByRole("textbox", { name: "Filter" }).fill("region = 'eu' AND AND total > 5"),
  ],
  ["settings", `${demo.url}#/entity?path=payments&tab=settings`],
  ["send", `${demo.url}#/entity?path=orders&dialog=send`, fillDraft],
  ["create", `${demo.url}#/map?dialog=create`, (page) => page.getByText("Settings").click()],
  ["question", `${demo.url}#/entity?path=reminders`, (page) => page.getByRole("button", { name: "Purge" }).click()],
  ["time", `${demo.url}#/time`],
  ["faults", `${demo.url}#/faults`],
  [
    "menu",
    `${demo.url}#/live`,
    (page) => (page.viewportSize()?.width === 390 ? page.getByLabel("Menu").click() : page.keyboard.press("?")),
  ],
  ["missing", `${empty.url}#/entity?path=gone&message=unknown`],
  ["empty", `${empty.url}#/live`],
  ["key", keyed.url],
  [
    "disconnected",
    `${demo.url}#/live`,
    (page) =>
      page
        .route("**/stream*", (stream) => stream.abort())
        .then(() => page.getByRole("link", { name: "Silently lost" }).click()),
  ],
];

for (const [look, options] of Object.entries(LOOKS)) {
  const page = await browser.newPage(options);
  page.on("pageerror", console.error);
  for (const [name, url, prepare] of SCREENS.filter(([name]) => wanted.test(`${name}-${look}`))) {
    await page.goto("about:blank");
    await page.goto(url);
    await page.locator(".app.open, form.key").waitFor();
    await prepare?.(page);
    await page.waitForTimeout(600);
    await page.screenshot({ path: `target/screenshots/${name}-${look}.png` });
  }
  await page.close();
}
await Promise.all([browser.close(), demo.stop(), empty.stop(), keyed.stop()]);
