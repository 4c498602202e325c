import assert from "node:assert/strict";
import { test } from "node:test";
import { bodies, receive, startServer } from "./fixture.js";

const { client, queue } = await startServer();
const sessionQueue = () => queue({ requiresSession: true });

test("a session gives its own messages in order", async () => {
  const { name, sender, counts } = await sessionQueue();
  for (const body of ["a1", "b1", "a2"]) {
    await sender.sendMessages({ body, sessionId: body[0] });
  }
  const session = await client.acceptSession(name, "a");

  assert.deepEqual(bodies(await session.peekMessages(5)), ["a1", "a2"]);
  const messages = await receive(session, 2);
  await Promise.all(messages.map((message) => session.completeMessage(message)));

  assert.deepEqual(bodies(messages), ["a1", "a2"]);
  assert.equal((await counts()).activeMessageCount, 1);
});

test("the next available session is waited for", async () => {
  const { name, sender } = await sessionQueue();
  const accepted = client.acceptNextSession(name);

  await sender.sendMessages({ body: "x", sessionId: "late" });

  assert.equal((await accepted).sessionId, "late");
});

test("a session has one holder at a time, and its state goes to the next", async () => {
  const { name } = await sessionQueue();
  const first = await client.acceptSession(name, "a");
  assert.equal(await first.getSessionState(), null);
  await first.setSessionState({ step: 2 });

  await assert.rejects(client.acceptSession(name, "a"), { code: "SessionCannotBeLocked" });
  await first.close();

  assert.deepEqual(await (await client.acceptSession(name, "a")).getSessionState(), { step: 2 });
});

test("a session's lock is renewed", async () => {
  const { name } = await sessionQueue();
  const session = await client.acceptSession(name, "a");
  const first = session.sessionLockedUntilUtc;

  assert.ok(Math.abs(first - Date.now() - 60_000) < 20_000);
  assert.ok((await session.renewSessionLock()) > first);
});

test("a message is deferred and settled within its session", async () => {
  const { name, sender, counts } = await sessionQueue();
  await sender.sendMessages({ body: "x", sessionId: "a" });
  const session = await client.acceptSession(name, "a");
  const [message] = await receive(session);

  await session.deferMessage(message);
  const [deferred] = await session.receiveDeferredMessages(message.sequenceNumber);
  await session.deadLetterMessage(deferred);

  assert.equal((await counts()).deadLetterMessageCount, 1);
});
