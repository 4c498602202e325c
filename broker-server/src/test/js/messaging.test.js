import assert from "node:assert/strict";
import { test } from "node:test";
import { assertIncludes, bodies, receive, startServer } from "./fixture.js";

const { admin, client, queue, topic } = await startServer();

test("a message keeps its fields and the types of its properties", async () => {
  const { name, sender } = await queue();
  const sent = {
    body: { order: 7 },
    messageId: "m-1",
    correlationId: "c-1",
    subject: "order",
    contentType: "application/json",
    to: "warehouse",
    replyTo: "replies",
    replyToSessionId: "r-1",
    timeToLive: 60_000,
    applicationProperties: { text: "é", count: 3, price: 1.5, urgent: true, nothing: null },
  };
  await sender.sendMessages(sent);

  const [message] = await receive(client.createReceiver(name));

  assertIncludes(message, { ...sent, deliveryCount: 0, state: "active" });
  assert.equal(message.sequenceNumber.toNumber(), 1);
  assert.ok(message.lockedUntilUtc > new Date());
});

test("binary, value and sequence bodies survive", async () => {
  const { name, sender } = await queue();
  await sender.sendMessages({ body: Buffer.from([0, 255]) });
  await sender.sendMessages({ body: { a: [1, 2] }, bodyType: "value" });
  await sender.sendMessages({ body: [[1, "two"]], bodyType: "sequence" });

  const messages = await receive(client.createReceiver(name), 3);

  assert.deepEqual(bodies(messages), [Buffer.from([0, 255]), { a: [1, 2] }, [[1, "two"]]]);
  assert.deepEqual(
    messages.map((message) => message._rawAmqpMessage.bodyType),
    ["data", "value", "sequence"],
  );
});

test("a batch filled to its limit is accepted and arrives in order", async () => {
  const { name, sender, counts } = await queue();
  const batch = await sender.createMessageBatch();
  const sent = [];
  while (batch.tryAddMessage({ body: `${sent.length}`.padEnd(1000) })) {
    sent.push(`${sent.length}`.padEnd(1000));
  }
  await sender.sendMessages(batch);

  const receiver = client.createReceiver(name, { receiveMode: "receiveAndDelete" });

  assert.ok(sent.length > 200);
  assert.deepEqual(bodies(await receive(receiver, sent.length)), sent);
  assert.equal((await counts()).totalMessageCount, 0);
});

test("a receiver still works after a receive that found nothing", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name);

  assert.deepEqual(await receiver.receiveMessages(5, { maxWaitTimeInMs: 100 }), []);
  await sender.sendMessages({ body: "late" });

  assertIncludes((await receive(receiver))[0], { body: "late", deliveryCount: 0 });
});

test("an abandoned message returns with its count and new properties, and completing removes it", async () => {
  const { name, sender, counts } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages({ body: "x" });

  await receiver.abandonMessage((await receive(receiver))[0], { attempt: "first" });
  const [again] = await receive(receiver);
  await receiver.completeMessage(again);

  assertIncludes(again, { deliveryCount: 1, applicationProperties: { attempt: "first" } });
  assert.equal((await counts()).totalMessageCount, 0);
});

test("a dead letter carries its reason", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name);
  const why = { deadLetterReason: "Invalid", deadLetterErrorDescription: "No such customer" };
  await sender.sendMessages({ body: "x" });

  await receiver.deadLetterMessage((await receive(receiver))[0], why);

  assertIncludes((await receive(client.createReceiver(name, { subQueueType: "deadLetter" })))[0], why);
});

test("a deferred message is received only by its number", async () => {
  const { name, sender, counts } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages([{ body: "later" }, { body: "now" }]);
  const [later] = await receive(receiver);

  await receiver.deferMessage(later);

  const [now] = await receive(receiver);
  const [deferred] = await receiver.receiveDeferredMessages(later.sequenceNumber);
  await receiver.completeMessage(deferred);
  assert.equal(now.body, "now");
  assertIncludes(deferred, { body: "later", state: "deferred" });
  assert.equal((await counts()).totalMessageCount, 1);
});

test("peeking moves on and locks nothing", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages([{ body: "a" }, { body: "b" }, { body: "c" }]);

  assert.deepEqual(bodies(await receiver.peekMessages(2)), ["a", "b"]);
  assert.deepEqual(bodies(await receiver.peekMessages(2)), ["c"]);
  assert.deepEqual(await receiver.peekMessages(2), []);
  assertIncludes((await receive(receiver))[0], { body: "a", deliveryCount: 0 });
});

test("a lock is renewed, and outlives its receiver", async () => {
  const { name, sender, counts } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages({ body: "x" });
  const [message] = await receive(receiver);
  const first = message.lockedUntilUtc;

  assert.ok((await receiver.renewMessageLock(message)) > first);
  await receiver.close();
  await client.createReceiver(name).completeMessage(message);

  assert.equal((await counts()).totalMessageCount, 0);
});

test("a scheduled message arrives at its time unless it is cancelled", async () => {
  const { name, sender, counts } = await queue();
  const receiver = client.createReceiver(name);
  const numbers = await sender.scheduleMessages({ body: "never" }, new Date(Date.now() + 3_600_000));
  assertIncludes((await receiver.peekMessages(1))[0], { body: "never", state: "scheduled" });
  await sender.cancelScheduledMessages(numbers);
  const due = new Date(Date.now() + 500);

  await sender.scheduleMessages({ body: "soon" }, due);

  assert.deepEqual(bodies(await receive(receiver)), ["soon"]);
  assert.ok(new Date() >= due);
  assert.equal((await counts()).scheduledMessageCount, 0);
});

test("a subscriber gets a failed message again", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name);
  await sender.sendMessages({ body: "x" });

  const message = await new Promise((resolve, reject) =>
    receiver.subscribe({
      async processMessage(delivered) {
        if (delivered.deliveryCount < 2) {
          throw new Error("Not yet");
        }
        resolve(delivered);
      },
      async processError({ error }) {
        if (error.message !== "Not yet") {
          reject(error);
        }
      },
    }),
  );
  await receiver.close();

  assertIncludes(message, { body: "x", deliveryCount: 2 });
});

test("the rule manager decides which subscription gets what", async () => {
  const { name, sender } = await topic("all", "large");
  const rules = client.createRuleManager(name, "large");
  await rules.deleteRule("$Default");
  await rules.createRule("large", { sqlExpression: "total > 100" }, { sqlExpression: "SET size = 'large'" });
  await rules.createRule("refund", { subject: "refund", applicationProperties: { region: "eu" } });

  await sender.sendMessages([
    { body: "small", applicationProperties: { total: 5 } },
    { body: "large", applicationProperties: { total: 500 } },
    { body: "refund", subject: "refund", applicationProperties: { region: "eu" } },
  ]);

  const selected = await receive(client.createReceiver(name, "large"), 2);
  assert.deepEqual(bodies(selected), ["large", "refund"]);
  assert.equal(selected[0].applicationProperties.size, "large");
  assert.deepEqual(bodies(await receive(client.createReceiver(name, "all"), 3)), ["small", "large", "refund"]);
  const listed = [];
  for await (const rule of rules.listRules()) {
    listed.push([rule.name, rule.filter.sqlExpression ?? rule.filter.subject, rule.action?.sqlExpression]);
  }
  assert.deepEqual(listed, [
    ["large", "total > 100", "SET size = 'large'"],
    ["refund", "refund", undefined],
  ]);
});

test("a correlation filter on a whole number matches, whichever client made it", async () => {
  const { name, sender } = await topic("managed", "administered");
  const filter = { applicationProperties: { v: 2 } };
  for (const subscription of ["managed", "administered"]) {
    await admin.deleteRule(name, subscription, "$Default");
  }
  await client.createRuleManager(name, "managed").createRule("two", filter);
  await admin.createRule(name, "administered", "two", filter);

  await sender.sendMessages([3, 2].map((v) => ({ body: v, applicationProperties: { v } })));

  for (const subscription of ["managed", "administered"]) {
    assert.deepEqual(bodies(await client.createReceiver(name, subscription).peekMessages(5)), [2]);
  }
});

test("a time to live too long for the header is read whole", async () => {
  const { name, sender } = await queue({ defaultMessageTimeToLive: "P100D" });
  await sender.sendMessages({ body: "x" });

  const [message] = await receive(client.createReceiver(name));

  assert.equal(message.timeToLive, 100 * 24 * 3600 * 1000);
});

test("a copy of a message that never expires has no time to live", async () => {
  const { name, sender } = await queue();
  const receiver = client.createReceiver(name, { receiveMode: "receiveAndDelete" });
  await sender.sendMessages({ body: "x" });

  await sender.sendMessages(await receive(receiver));

  assert.equal((await receive(receiver))[0].timeToLive, undefined);
});
