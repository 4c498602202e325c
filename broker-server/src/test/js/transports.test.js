import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";
import WebSocket from "ws";
import { bodies, NO_RETRIES, receive, startServer } from "./fixture.js";

const directory = mkdtempSync(join(tmpdir(), "pocketbus"));
after(() => rmSync(directory, { recursive: true }));
const { connectionString, queue } = await startServer({ options: ["--certificate-dir", directory] });
const tlsConnectionString = connectionString.replace(";UseDevelopmentEmulator=true", "");
const ca = readFileSync(join(directory, "pocketbus.pem"));

test("a message makes the round trip over a secure WebSocket", async (t) => {
  const { name, counts } = await queue();
  const webSocketOptions = { webSocket: WebSocket, webSocketConstructorOptions: { ca } };
  const client = new ServiceBusClient(tlsConnectionString, { ...NO_RETRIES, webSocketOptions });
  t.after(() => client.close());
  const receiver = client.createReceiver(name);
  const body = "x".repeat(100_000);

  await client.createSender(name).sendMessages({ body });
  const messages = await receive(receiver);
  await receiver.completeMessage(messages[0]);

  assert.deepEqual(bodies(messages), [body]);
  assert.equal((await counts()).activeMessageCount, 0);
});

test("administration works over HTTPS", async () => {
  const { name } = await queue();

  const admin = new ServiceBusAdministrationClient(tlsConnectionString, { ...NO_RETRIES, tlsOptions: { ca } });

  assert.equal(await admin.queueExists(name), true);
});
