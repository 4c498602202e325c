import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";

export const JAR = fileURLToPath(new URL("../../../target/pocketbus.jar", import.meta.url));
export const NO_RETRIES = { retryOptions: { maxRetries: 0, timeoutInMs: 10_000 } };

/**
 * Starts the packaged server for one test file, and at its end checks that it stops cleanly, and has logged
 * nothing but the wrong key that a test tries and the messages that the tests left behind.
 * By default it has a key, so that the SDK's signatures are verified on both protocols.
 */
export async function startServer({ key = "test-key", options = [] } = {}) {
  const server = spawn("java", ["-jar", JAR, "--port", "0", ...options], {
    env: { ...process.env, POCKETBUS_KEY: key ?? undefined, JAVA_TOOL_OPTIONS: undefined },
  });
  process.on("exit", () => server.kill("SIGKILL"));
  let log = "";
  server.stderr.on("data", (text) => (log += text));
  const closed = once(server, "close");
  const [line] = await Promise.race([once(createInterface(server.stdout), "line"), closed]);
  assert.match(String(line), /^Endpoint=/, `The server did not start. Has "mvn package" run? ${log}`);

  const connectionString = line.replace("<key>", key);
  const client = new ServiceBusClient(connectionString, NO_RETRIES);
  const admin = new ServiceBusAdministrationClient(connectionString, NO_RETRIES);
  after(async () => {
    await client.close();
    server.kill("SIGTERM");
    const [status] = await closed;
    assert.equal(log.replace(/(.* Closing drops|.* InvalidSignature:|The explorer is) .*\n/g, ""), "");
    assert.equal(status, process.platform === "win32" ? null : 0);
  });

  let entities = 0;
  return {
    connectionString,
    client,
    admin,
    /** Creates a queue that no other test uses. */
    async queue(settings) {
      const { name } = await admin.createQueue(`queue-${++entities}`, settings);
      return { name, sender: client.createSender(name), counts: () => admin.getQueueRuntimeProperties(name) };
    },
    /** Creates a topic that no other test uses, with the given subscriptions. */
    async topic(...subscriptions) {
      const { name } = await admin.createTopic(`topic-${++entities}`);
      for (const subscription of subscriptions) {
        await admin.createSubscription(name, subscription);
      }
      return { name, sender: client.createSender(name) };
    },
  };
}

/** Receives exactly this many messages, which the SDK may hand over in several parts. */
export async function receive(receiver, count = 1) {
  const messages = [];
  while (messages.length < count) {
    const more = await receiver.receiveMessages(count - messages.length, { maxWaitTimeInMs: 10_000 });
    assert.notEqual(more.length, 0, `Only ${messages.length} of ${count} messages arrived.`);
    messages.push(...more);
  }
  return messages;
}

export const bodies = (messages) => messages.map((message) => message.body);

export async function toArray(pages) {
  const items = [];
  for await (const item of pages) {
    items.push(item);
  }
  return items;
}

/** Asserts that the actual object has at least the expected fields. */
export function assertIncludes(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((name) => [name, actual[name]])), expected);
}
