import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { assertIncludes, bodies, JAR, receive, startServer } from "./fixture.js";

const config = fileURLToPath(new URL("Config.json", import.meta.url));
const { admin, client, connectionString } = await startServer({ key: null, options: ["--config", config] });

test("without a key, the printed connection string reaches the configured entities", async () => {
  await client.createSender("orders").sendMessages({ body: "x" });

  assert.deepEqual(bodies(await receive(client.createReceiver("orders"))), ["x"]);
  assert.equal((await admin.getQueue("orders")).maxDeliveryCount, 3);
  assertIncludes(await admin.getNamespaceProperties(), { name: "shop", messagingSku: "Standard" });
});

test("a configured correlation filter on a whole number matches", async () => {
  await client.createSender("events").sendMessages([3, 2].map((v) => ({ body: v, applicationProperties: { v } })));

  assert.deepEqual(bodies(await client.createReceiver("events", "second").peekMessages(5)), [2]);
});

test("the health check answers", async () => {
  const [, address] = connectionString.match(/sb:\/\/([^;/]+)/);

  const response = await fetch(`http://${address}/health`);

  assert.deepEqual(await response.json(), { status: "healthy" });
});

test("the jar knows its version", () => {
  assert.match(execFileSync("java", ["-jar", JAR, "--version"], { encoding: "utf8" }), /^Pocketbus \d+\.\d+\.\d+/);
});
