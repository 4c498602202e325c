import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { test } from "node:test";
import { ServiceBusAdministrationClient, ServiceBusClient } from "@azure/service-bus";
import { NO_RETRIES, receive, startServer } from "./fixture.js";

const { admin, client, connectionString, queue, topic } = await startServer();

test("a missing entity is MessagingEntityNotFound", async () => {
  const notFound = { code: "MessagingEntityNotFound" };

  await assert.rejects(client.createSender("absent").sendMessages({ body: "x" }), notFound);
  await assert.rejects(client.createReceiver("absent").receiveMessages(1), notFound);
  await assert.rejects(client.createReceiver("absent").peekMessages(1), notFound);
});

test("a disabled queue is MessagingEntityDisabled", async () => {
  const { sender } = await queue({ status: "SendDisabled" });

  await assert.rejects(sender.sendMessages({ body: "x" }), { code: "MessagingEntityDisabled" });
});

test("an oversized message is MessageSizeExceeded", async () => {
  const { sender } = await queue();

  await assert.rejects(sender.sendMessages({ body: Buffer.alloc(300_000) }), { code: "MessageSizeExceeded" });
});

test("settling after the lock has expired is MessageLockLost", async () => {
  const { name, sender } = await queue({ lockDuration: "PT1S" });
  const slow = client.createReceiver(name, { maxAutoLockRenewalDurationInMs: 0 });
  await sender.sendMessages({ body: "x" });
  const [message] = await receive(slow);

  await receive(client.createReceiver(name, { receiveMode: "receiveAndDelete" }));

  await assert.rejects(slow.completeMessage(message), { code: "MessageLockLost" });
});

test("a number that was not deferred is MessageNotFound", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages({ body: "x" });
  const [message] = await receiver.peekMessages(1);

  await assert.rejects(receiver.receiveDeferredMessages(message.sequenceNumber), { code: "MessageNotFound" });
});

test("a session queue refuses a message without a session id", async () => {
  const { sender } = await queue({ requiresSession: true });

  await assert.rejects(sender.sendMessages({ body: "x" }), /session/i);
});

test("a second rule of one name is MessagingEntityAlreadyExists", async () => {
  const { name } = await topic("audit");

  await assert.rejects(client.createRuleManager(name, "audit").createRule("$Default", { sqlExpression: "1=1" }), {
    code: "MessagingEntityAlreadyExists",
  });
});

test("administration reports what is missing, taken or invalid", async () => {
  const { name } = await queue();

  await assert.rejects(admin.getQueue("absent"), { code: "MessageEntityNotFoundError" });
  await assert.rejects(admin.createTopic(name), { code: "MessageEntityAlreadyExistsError" });
  await assert.rejects(admin.createQueue("slow", { lockDuration: "PT1H" }), { statusCode: 400, message: /5 minutes/ });
});

test("a wrong key is refused on both protocols", async (t) => {
  const { name } = await queue();
  const guess = connectionString.replace("test-key", "guess");
  const stranger = new ServiceBusClient(guess, NO_RETRIES);
  t.after(() => stranger.close());

  await assert.rejects(stranger.createSender(name).sendMessages({ body: "x" }), { code: "UnauthorizedAccess" });
  await assert.rejects(new ServiceBusAdministrationClient(guess).deleteQueue(name), { statusCode: 401 });
});

test("a shared access signature opens its own entity and no other", async (t) => {
  const [own, other] = [await queue(), await queue()];
  const [endpoint] = connectionString.split(";");
  const resource = encodeURIComponent(`${endpoint.replace("Endpoint=", "")}/${own.name}`);
  const expiry = Math.floor(Date.now() / 1000) + 600;
  const signature = encodeURIComponent(
    createHmac("sha256", "test-key").update(`${resource}\n${expiry}`).digest("base64"),
  );
  const token = `SharedAccessSignature sr=${resource}&sig=${signature}&se=${expiry}&skn=RootManageSharedAccessKey`;
  const guest = new ServiceBusClient(
    `${endpoint};SharedAccessSignature=${token};UseDevelopmentEmulator=true`,
    NO_RETRIES,
  );
  t.after(() => guest.close());

  // This client skips SASL, whose smaller frames must not limit it.
  await guest.createSender(own.name).sendMessages({ body: "x".repeat(5_000) });

  await assert.rejects(guest.createSender(other.name).sendMessages({ body: "x" }), { code: "UnauthorizedAccess" });
});
