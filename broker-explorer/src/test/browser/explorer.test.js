import assert from "node:assert/strict";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { launchBrowser, startServer } from "./fixture.js";

const [server, browser] = await Promise.all([startServer("--clock=movable"), launchBrowser()]);
const { api } = server;

/** @type {import("playwright-core").Page} */
let page;
/** Script errors, breaches of the content security policy, and requests that leave the machine. */
let mishaps = /** @type {string[]} */ ([]);

beforeEach(async () => {
  await api("POST", "reset");
  for (const { path, topic } of (await api("GET", "entities")).entities)
    if (!topic) await api("DELETE", `entity?path=${path}`);
  await api("POST", "entities", {
    kind: "queue",
    name: "orders",
    settings: { maxDeliveryCount: 1, lockDuration: "PT5M" },
  });
  await api("POST", "entities", { kind: "topic", name: "events" });
  await api("POST", "entities", {
    kind: "subscription",
    topic: "events",
    name: "large",
    settings: { forwardTo: "orders" },
  });
  await api("PUT", "rule?path=events/subscriptions/large&name=$Default", { sql: "total > 100" });
  mishaps = [];
  page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
  page.setDefaultTimeout(30_000);
  page.on("pageerror", (error) => mishaps.push(String(error)));
  page.on("console", (line) => /Content Security Policy|Trusted/.test(line.text()) && mishaps.push(line.text()));
  page.on("request", (request) => /^(blob:)?http:\/\/localhost:/.test(request.url()) || mishaps.push(request.url()));
});

afterEach(async () => {
  await page.close();
  assert.deepEqual(mishaps, []);
});

after(() => Promise.all([browser.close(), server.stop()]));

const open = (/** @type {string} */ address) => page.goto(`${server.url}#/${address}`);
const button = (/** @type {string} */ name) => page.getByRole("button", { name, exact: true });
const dialog = () => page.getByRole("dialog");
const panel = () => page.getByRole("complementary", { name: "Message" });
const row = (/** @type {string} */ hasText) => page.getByRole("row").filter({ hasText });

/** @param {string} verb */
async function submit(verb) {
  await dialog().getByRole("button", { name: verb, exact: true }).click();
  await dialog().waitFor({ state: "detached" });
}

/** @type {(path: string) => Promise<Message[]>} */
const heldIn = async (path) =>
  (await api("GET", `messages?path=${path}`)).messages.map((/** @type {HeldMessage} */ held) => held.message);

/** @param {string[]} ids */
async function deadLetter(...ids) {
  for (const messageId of ids) {
    await api("POST", "messages?path=orders", { messageId, body: `body of ${messageId}` });
    assert.equal((await fetch(new URL("/orders/messages/head", server.url), { method: "POST" })).status, 201);
  }
  await api("POST", "time/advance", { by: "PT6M" });
}

test("a message appears as it is sent, and its story says why it was lost", async () => {
  await open("live");
  await page.getByText("Waiting for a message").waitFor();

  await api("POST", "messages?path=events", {
    messageId: "small",
    body: '{"id":9007199254740993}',
    properties: { total: 5 },
  });
  await row("small").getByText("No subscription matched").waitFor();
  await page.getByRole("link", { name: "small" }).click();
  await page.reload();

  const rules = await panel().getByRole("region", { name: "Rules" }).innerText();
  assert.match(rules, /total > 100\s+No match\s+total is 5 int/);
  assert.equal(await panel().locator("pre").innerText(), '{\n  "id": 9007199254740993\n}');
  await button("Hex").click();
  await panel().getByText("7b 22 69 64").waitFor();
});

test("a dry run follows the draft, and the send keeps its types", async () => {
  await open("entity?path=events&dialog=send");
  const dryRun = page.getByRole("region", { name: "Dry run" });
  await dryRun.getByText("No subscription matched").waitFor();

  await button("Add property").click();
  await page.getByLabel("Property name").fill("total");
  await page.getByLabel("Property type").selectOption("long");
  await page.getByLabel("Property value").fill("500");
  await dryRun.getByRole("listitem").filter({ hasText: "orders" }).getByText("Stored").waitFor();
  assert.deepEqual(await heldIn("orders"), []);
  await submit("Send");

  assert.deepEqual((await heldIn("orders"))[0]?.properties, { total: { type: "long", value: "500" } });
});

test("a scheduled message is listed as a deadline, and time steps to it", async () => {
  await open("entity?path=orders&dialog=send");
  await page.getByLabel("Schedule after").fill("2 h");
  await submit("Schedule");

  await page.getByRole("link", { name: /^Time/ }).click();
  await row("Message is enqueued").waitFor();
  await button("Step to the next deadline").click();

  await page.getByText("Nothing is due").waitFor();
  assert.equal((await api("GET", "entity?path=orders")).counts.available, 1);
});

test("a search finds a message beyond the first page, and deleting it asks first", async () => {
  for (let i = 1; i <= 60; i++)
    await api("POST", "messages?path=orders", { messageId: `m${i}`, body: i === 58 ? "needle" : "hay" });
  await open("entity?path=orders");
  await page.getByRole("link", { name: "Next page" }).click();
  await row("m51").waitFor();

  await page.getByLabel("Search every message here").fill("NEEDLE");
  await page.getByText("1 found in 60 messages").waitFor();
  await page.getByRole("link", { name: "m58" }).click();
  await button("Delete message").click();
  await submit("Cancel");
  assert.equal((await api("GET", "entity?path=orders")).counts.available, 60);
  await button("Delete message").click();
  await submit("Delete");

  await page.getByText("0 found in 59 messages").waitFor();
});

test("a search reads messages in every state, and leads on to the dead letters", async () => {
  await deadLetter("needle-dead");
  await api("POST", "messages?path=orders", { messageId: "needle-later", delay: "PT1H" });
  await open("entity?path=orders&text=needle");

  await row("needle-later").getByText("Scheduled").waitFor();
  await page.getByRole("link", { name: "Search the dead letters" }).click();
  await row("needle-dead").waitFor();
  await button("Purge all").click();
  await dialog().getByText("not only those that you found").waitFor();
});

test("Stop ends a search's request", async () => {
  // The request is never answered, as if the entity were huge.
  const asked = new Promise((resolve) => page.route("**/api/search?*", resolve));
  await open("entity?path=orders&text=needle");
  await asked;

  const [ended] = await Promise.all([
    page.waitForEvent("requestfailed", (request) => /search/.test(request.url())),
    button("Stop").click(),
  ]);

  assert.equal(ended.failure()?.errorText, "net::ERR_ABORTED");
  await page.getByText("Stopped: 0 found").waitFor();
});

test("a dropped duplicate opens with its own body", async () => {
  await api("POST", "entities", { kind: "queue", name: "once", settings: { requiresDuplicateDetection: true } });
  for (const body of ["first", "second"]) await api("POST", "messages?path=once", { messageId: "twice", body });
  await open("live");

  await row("Dropped as a duplicate").getByRole("link").click();

  assert.equal(await panel().locator("pre").innerText(), "second");
});

test("a dead letter that lacks a session id says why it stays, and can be given one", async () => {
  await api("POST", "entities", {
    kind: "subscription",
    topic: "events",
    name: "carts",
    settings: { requiresSession: true },
  });
  await api("POST", "messages?path=events", { messageId: "homeless", properties: { total: 5 } });
  await open("entity?path=events/Subscriptions/carts&tab=deadLettered");
  await page.getByRole("link", { name: "homeless" }).click();
  await panel().getByRole("link", { name: "Resubmit" }).click();

  await dialog().getByRole("button", { name: "Resubmit" }).click();
  await dialog().getByRole("alert").getByText("lacks a session id").waitFor();
  await dialog().getByLabel("Session id").fill("cart-1");
  await submit("Resubmit");

  assert.equal((await heldIn("events/subscriptions/carts"))[0]?.sessionId, "cart-1");
});

test("dead letters are edited and resubmitted, one or many, and the rest purged", async () => {
  await deadLetter("one", "two", "three", "four");
  await open("entity?path=orders&tab=deadLettered");

  await page.getByRole("link", { name: "one" }).click();
  await panel().getByRole("link", { name: "Resubmit" }).click();
  await dialog().getByRole("textbox", { name: "Body" }).fill("mended");
  await submit("Resubmit");
  await row("one").waitFor({ state: "detached" });
  await row("two").getByRole("checkbox").check();
  await row("three").getByRole("checkbox").check();
  await page.getByRole("link", { name: "Resubmit 2" }).click();
  await submit("Resubmit");
  await button("Purge").click();
  await submit("Purge");

  await page.getByText("No dead letters").waitFor();
  assert.deepEqual(
    (await heldIn("orders")).map(({ body }) => body),
    ["mended", "body of two", "body of three"],
  );
});

test("an entity is created, changed, exported and deleted", async () => {
  await open("map");
  await page.getByRole("main").getByRole("link", { name: "New entity" }).click();
  await dialog().getByLabel("Name").fill("orders");
  await button("Create").click();
  await dialog().getByRole("alert").getByText("already exists").waitFor();
  await dialog().getByLabel("Name").fill("invoices");
  await submit("Create");

  await page.getByRole("link", { name: "Settings" }).click();
  await page.getByLabel("Lock duration").fill("2 min 30 s");
  await button("Save").click();
  await page.getByText("Saved.").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), button("Config.json").click()]);
  assert.match(await readFile(await download.path(), "utf8"), /"invoices"[^}]*"PT2M30S"/);

  await button("Delete queue").click();
  await submit("Delete");
  await open("entity?path=invoices");
  await page.getByText("No such entity").waitFor();
});

test("a filter's mistake is marked at its place, and a valid one is tried on recent messages", async () => {
  await api("POST", "messages?path=events", { messageId: "recent", properties: { region: "eu" } });
  await open("entity?path=events/Subscriptions/large&tab=rules");
  await page.getByRole("link", { name: "New rule" }).click();
  await dialog().getByLabel("Name").fill("europe");
  const filter = dialog().getByRole("textbox", { name: "Filter" });

  await filter.fill("region = AND 'eu'");
  assert.equal(await dialog().locator("mark").innerText(), "AND");
  await filter.fill("region = 'eu'");
  await dialog().getByRole("listitem").filter({ hasText: "recent" }).getByText("Match", { exact: true }).waitFor();
  await submit("Save");
  await button("Delete $Default").click();
  await submit("Delete");

  await page.getByRole("link", { name: "Map" }).click();
  await page.getByRole("main").getByText("region = 'eu'").waitFor();
});

test("a correlation filter offers the broker's fields, and is saved with those that are filled in", async () => {
  await open("entity?path=events/Subscriptions/large&tab=rules");
  await page.getByRole("link", { name: "New rule" }).click();
  await dialog().getByLabel("Name").fill("replies");
  await dialog().getByText("Correlation", { exact: true }).click();
  await dialog().getByLabel("Reply to session id").fill("ada");
  await submit("Save");

  await page.getByRole("main").getByText("ada").first().waitFor();
});

test("a fault that is planned on the page strikes", async () => {
  await open("faults");
  await button("Plan fault").click();
  await page.getByText("Send on any entity, 1 more time").waitFor();

  await assert.rejects(api("POST", "messages?path=orders", {}), /busy|throttled/i);

  await page.getByRole("heading", { name: "Struck" }).waitFor();
});

test("markup in a message stays text", async () => {
  const markup = '<img src="x" onerror="document.title=1"></td>&amp;#?=';
  await api("POST", "messages?path=orders", { messageId: markup, body: markup, properties: { [markup]: markup } });
  await open("live");

  await page.getByRole("link", { name: markup }).click();

  assert.equal(await panel().locator("pre").innerText(), markup);
  assert.equal(await page.locator("main img, .panel img").count(), 0);
});

test("markup in a subject, a session and a filter stays text", async () => {
  const markup = '<img src="x" onerror="document.title=1">';
  const path = "events/Subscriptions/carts";
  const settings = { requiresSession: true };
  await api("POST", "entities", { kind: "subscription", topic: "events", name: "carts", settings });
  await api("PUT", `rule?path=${path}&name=$Default`, { sql: `sys.Label = '${markup}'` });
  await api("POST", "messages?path=events", { subject: markup, sessionId: markup });

  for (const view of [
    "live",
    "map",
    ...["available", "sessions", "rules"].map((tab) => `entity?path=${path}&tab=${tab}`),
  ]) {
    await page.goto("about:blank");
    await open(view);
    await page.getByRole("main").getByText("<img src=").first().waitFor();
    assert.equal(await page.locator("main img").count(), 0, view);
  }
});

test("the keyboard alone opens, leaves and sends messages", async () => {
  await api("POST", "messages?path=orders", { messageId: "older" });
  await api("POST", "messages?path=orders", { messageId: "newer" });
  await open("live");
  await row("newer").waitFor();

  for (const key of ["j", "j", "Enter"]) await page.keyboard.press(key);
  await panel().getByText("older").first().waitFor();
  await page.keyboard.press("Escape");
  await panel().waitFor({ state: "detached" });
  await page.keyboard.press("s");
  await dialog().waitFor();
  await page.keyboard.type("typed");
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("Enter");

  await row("typed").waitFor();
});

test("no view is wider than a phone", async () => {
  await deadLetter("a-rather-long-message-id-that-would-not-fit-on-the-screen-of-a-phone");
  await page.setViewportSize({ width: 360, height: 700 });
  for (const view of [
    "live",
    "map",
    "time",
    "faults",
    "entity?path=orders&tab=deadLettered",
    "entity?path=orders&tab=settings",
  ]) {
    await page.goto("about:blank");
    await open(view);
    await page.locator(".app.open h1").waitFor();
    await page.locator(".loading").waitFor({ state: "detached" });
    assert.equal(await page.getByRole("main").evaluate((main) => main.scrollWidth - main.clientWidth), 0, view);
  }
});

test("a page of another origin can neither frame the explorer nor post a form to it", async () => {
  await api("POST", "messages?path=orders", {});
  const other = createServer((_, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(
      `<iframe src="${server.url}"></iframe><form method="post" action="${server.url}api/reset"><button>Go</button></form>`,
    );
  }).listen(0, "localhost");
  await new Promise((resolve) => other.once("listening", resolve));
  const visitor = await browser.newPage();
  try {
    await visitor.goto(`http://localhost:${/** @type {import("node:net").AddressInfo} */ (other.address()).port}/`);
    assert.match(visitor.frames()[1]?.url() ?? "", /^chrome-error:/);
    const [answer] = await Promise.all([visitor.waitForResponse(/reset/), visitor.getByText("Go").click()]);
    assert.equal(answer.status(), 403);
    assert.equal((await heldIn("orders")).length, 1);
  } finally {
    await visitor.close();
    other.close();
  }
});

test("the page asks for the key, says when the server is gone, and comes back with it", async (context) => {
  const first = await startServer("--key=secret", "--demo");
  context.after(first.stop);
  await page.goto(`${first.url}#/entity?path=shipments&tab=sessions`);
  for (const key of ["wrong", "secret"]) {
    await page.getByRole("textbox", { name: /^Key/ }).fill(key);
    await button("Open the explorer").click();
    await (key === "wrong"
      ? page.getByText("That is not the server's key")
      : row("depot-oslo").getByText("lock ends")
    ).waitFor();
  }

  await first.stop();
  await page.getByRole("alert").getByText("Disconnected.").waitFor();
  const second = await startServer("--key=secret", `--port=${new URL(first.url).port}`);
  context.after(second.stop);
  await page.getByText("No such entity").waitFor();
});

test("what is done over TLS with a key is kept across a restart, and nothing else changes", async (context) => {
  const data = await mkdtemp(join(tmpdir(), "explorer-"));
  const first = await startServer("--clock=movable", `--data=${data}`);
  const servers = [first];
  await page.close();
  page = await browser.newPage({ ignoreHTTPSErrors: true });
  context.after(async () => {
    await Promise.all(servers.map((each) => each.stop()));
    await rm(data, { recursive: true });
  });
  await first.api("POST", "entities", { kind: "queue", name: "orders", settings: { maxDeliveryCount: 1 } });
  for (const messageId of ["deleted", "resubmitted", "untouched"]) {
    await first.api("POST", "messages?path=orders", { messageId });
    await fetch(new URL("/orders/messages/head", first.url), { method: "POST" });
  }
  await first.api("POST", "time/advance", { by: "PT2M" });
  await first.stop();

  const keyed = await startServer("--key=secret", `--data=${data}`);
  servers.push(keyed);
  await page.goto(`${keyed.url.replace("http:", "https:")}#/entity?path=orders&tab=deadLettered`);
  await page.getByRole("textbox", { name: /^Key/ }).fill("secret");
  await button("Open the explorer").click();
  await page.getByRole("link", { name: "deleted" }).click();
  await button("Delete message").click();
  await submit("Delete");
  await page.getByRole("link", { name: "resubmitted" }).click();
  await panel().getByText("Number 2").waitFor();
  await panel().getByRole("link", { name: "Resubmit" }).click();
  await dialog().getByRole("textbox", { name: "Body" }).fill("mended");
  await submit("Resubmit");
  await keyed.stop();

  const last = await startServer(`--data=${data}`);
  servers.push(last);
  const held = async (/** @type {string} */ path) =>
    (await last.api("GET", `messages?path=${path}`)).messages.map(
      (/** @type {HeldMessage} */ { message }) => `${message.messageId}: ${message.body}`,
    );
  assert.deepEqual(await held("orders"), ["resubmitted: mended"]);
  assert.deepEqual(await held("orders/$deadletterqueue"), ["untouched: "]);
});
