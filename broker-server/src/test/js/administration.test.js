import assert from "node:assert/strict";
import { test } from "node:test";
import { assertIncludes, startServer, toArray } from "./fixture.js";

const { admin, queue, topic } = await startServer();

test("a queue is created, updated and deleted", async () => {
  const settings = {
    lockDuration: "PT45S",
    maxDeliveryCount: 3,
    requiresSession: true,
    defaultMessageTimeToLive: "P2DT1H",
    deadLetteringOnMessageExpiration: true,
    userMetadata: "<b>a & b</b>",
    authorizationRules: [
      {
        claimType: "SharedAccessKey",
        accessRights: ["Send", "Listen"],
        keyName: "app",
        primaryKey: "a",
        secondaryKey: "b",
      },
    ],
  };

  const created = await admin.createQueue("eu/orders", settings);
  await admin.updateQueue({ ...created, maxDeliveryCount: 7 });

  assertIncludes(await admin.getQueue("eu/orders"), { ...settings, name: "eu/orders", maxDeliveryCount: 7 });
  await admin.deleteQueue("eu/orders");
  assert.equal(await admin.queueExists("eu/orders"), false);
});

test("a topic and its subscription are created, updated and deleted", async () => {
  const archive = await queue();
  const events = await admin.createTopic("events", { supportOrdering: true });
  const audit = await admin.createSubscription("events", "audit", {
    forwardTo: archive.name,
    defaultRuleOptions: { name: "orders", filter: { subject: "order" } },
  });

  assertIncludes(await admin.updateTopic({ ...events, userMetadata: "shop" }), {
    supportOrdering: true,
    userMetadata: "shop",
  });
  assert.ok((await admin.updateSubscription({ ...audit, maxDeliveryCount: 2 })).forwardTo.endsWith(`/${archive.name}`));

  const [listed] = await toArray(admin.listSubscriptions("events"));
  assertIncludes(listed, { topicName: "events", subscriptionName: "audit", maxDeliveryCount: 2 });
  assert.deepEqual(
    (await toArray(admin.listRules("events", "audit"))).map((rule) => rule.name),
    ["orders"],
  );
  await admin.deleteTopic("events");
  assert.equal(await admin.subscriptionExists("events", "audit"), false);
});

test("rules keep their text and the types of their values", async () => {
  const { name } = await topic("audit");
  const filter = { sqlExpression: "total < @limit AND note = '</Filter>&'", sqlParameters: { "@limit": 1.5 } };
  const applicationProperties = { region: "eu", urgent: true, since: new Date("2030-01-31T12:00:00Z") };

  await admin.createRule(name, "audit", "sql", filter, { sqlExpression: "SET seen = 1" });
  const updated = await admin.updateRule(name, "audit", {
    name: "$Default",
    filter: { applicationProperties },
    action: {},
  });

  const rule = await admin.getRule(name, "audit", "sql");
  assert.deepEqual(rule.filter, filter);
  assert.equal(rule.action.sqlExpression, "SET seen = 1");
  assert.deepEqual(updated.filter.applicationProperties, applicationProperties);
  await admin.deleteRule(name, "audit", "sql");
  assert.equal(await admin.ruleExists(name, "audit", "sql"), false);
});

test("lists are paged", async () => {
  const { name } = await topic("a", "b", "c", "d", "e");

  const pages = await toArray(admin.listSubscriptions(name).byPage({ maxPageSize: 2 }));

  assert.deepEqual(
    pages.map((page) => page.map((item) => item.subscriptionName).join("")),
    ["ab", "cd", "e"],
  );
});

test("topics and subscriptions have counts", async () => {
  const { name, sender } = await topic("audit");
  await sender.sendMessages([{ body: "a" }, { body: "b" }]);
  await sender.scheduleMessages({ body: "c" }, new Date(Date.now() + 3_600_000));

  assertIncludes(await admin.getTopicRuntimeProperties(name), { subscriptionCount: 1, scheduledMessageCount: 1 });
  assertIncludes(await admin.getSubscriptionRuntimeProperties(name, "audit"), {
    activeMessageCount: 2,
    totalMessageCount: 2,
  });
});
