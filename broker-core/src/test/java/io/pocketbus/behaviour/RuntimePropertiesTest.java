package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.core.Dialect;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Counts, sizes, timestamps and lists. */
class RuntimePropertiesTest extends Behaviour {
    @Test
    @Proves("ADM-1")
    void everyCountStartsAtZero() {
        Entity orders = queue("orders");
        assertThat(orders.counts()).isEqualTo(new Entity.Counts(0, 0, 0, 0, 0));
        assertThat(runtime(orders).scheduledMessageCount()).isZero();
    }

    @OnEachKind
    @Proves("ADM-2")
    void theActiveCountIncludesLockedDeferredAndExpiredMessages(Kind kind) {
        Entity entity = create(kind);
        entity.send("locked", "deferred");
        var receiver = entity.receiver();
        receiver.deferMessage(receive(receiver, 2).get(1));
        entity.send(message("expired").timeToLive(SHORT));
        entity.send("available");
        pass(SHORT);
        expectCounts(entity, 4, 0);
    }

    @Test
    @Proves({"ADM-1", "ADM-3"})
    void theTotalAddsActiveDeadAndScheduledMessages() {
        Entity orders = queue("orders");
        orders.send("dead", "active");
        var receiver = orders.receiver();
        receiver.deadLetterMessage(expect(receiver, "dead"));
        orders.send(message("scheduled").scheduledEnqueueTime(now().plus(Duration.ofDays(1))));

        expectCounts(orders, 1, 1);
        assertThat(runtime(orders).scheduledMessageCount()).isEqualTo(1);
        assertThat(runtime(orders).totalMessageCount()).isEqualTo(3);
    }

    @Test
    @Proves("ADM-3")
    void theTotalIncludesTransferDeadLetters() {
        needs(Dialect.DOCUMENTED);
        String closed = queue("closed", o -> o.status(EntityStatus.DISABLED)).name();
        Entity orders = queue("orders", o -> o.forwardTo(closed));
        orders.send("a");
        eventually(() -> assertThat(orders.counts()).isEqualTo(new Entity.Counts(0, 0, 0, 1, 1)));
    }

    @Test
    @Proves("ADM-4")
    void aTopicCountsScheduledMessagesAndItsSubscriptionsDoNot() {
        Entity audit = subscription(topic("events"), "audit");
        audit.send(message("a").scheduledEnqueueTime(now().plus(Duration.ofDays(1))));
        eventually(
                () -> assertThat(admin().getTopicRuntimeProperties(audit.name()).scheduledMessageCount())
                        .isEqualTo(1));
        assertThat(audit.counts().total()).isZero();
    }

    @Test
    @Proves("ADM-5")
    void aTopicCountsItsSubscriptions() {
        String topic = topic("events");
        subscription(topic, "billing");
        Entity audit = subscription(topic, "audit");
        assertThat(admin().getTopicRuntimeProperties(topic).subscriptionCount()).isEqualTo(2);
        audit.delete();
        assertThat(admin().getTopicRuntimeProperties(topic).subscriptionCount()).isEqualTo(1);
    }

    @OnEachKind
    @Proves("ADM-5")
    void theSizeRisesWithASendAndReturnsToZero(Kind kind) {
        Entity entity = create(kind);
        entity.send("x".repeat(10_000));
        eventually(() -> assertThat(sizeInBytes(entity)).isBetween(10_000L, 11_000L));

        var receiver = entity.receiver();
        receiver.abandonMessage(receive(receiver, 1).get(0), Map.of("note", "grown"));
        receiver.deadLetterMessage(receive(receiver, 1).get(0), "Broken", "No such customer");
        var deadLetters = entity.deadLetterReceiver();
        deadLetters.completeMessage(receive(deadLetters, 1).get(0));
        eventually(() -> assertThat(sizeInBytes(entity)).isZero());
    }

    @Test
    @Proves("ADM-6")
    void eachTimestampFollowsItsOwnKindOfEvent() {
        Instant created = now();
        Entity orders = queue("orders");
        pass(SHORT);
        Instant updated = now();
        orders.update(o -> o.maxDeliveryCount(3));
        pass(SHORT);
        Instant accessed = now();
        orders.send("a");
        pass(SHORT);

        QueueRuntimeProperties runtime = runtime(orders);
        assertTime(runtime.createdAt(), created);
        assertTime(runtime.updatedAt(), updated);
        assertTime(runtime.accessedAt(), accessed);
    }

    @Test
    @Proves("ADM-7")
    void listsAreOrderedByName() {
        String topic = topic("t2");
        topic("t1");
        for (String name : List.of("c", "a", "B")) {
            queue(name);
            subscription(topic, name);
        }

        assertThat(admin().listQueues())
                .extracting(QueueProperties::name)
                .filteredOn(this::isOurs)
                .usingElementComparator(String.CASE_INSENSITIVE_ORDER)
                .containsExactly(name("a"), name("B"), name("c"));
        assertThat(admin().listTopics())
                .extracting(TopicProperties::name)
                .filteredOn(this::isOurs)
                .containsExactly(name("t1"), name("t2"));
        assertThat(admin().listSubscriptions(topic))
                .extracting(SubscriptionProperties::name)
                .containsExactly("a", "B", "c");
    }

    private QueueRuntimeProperties runtime(Entity queue) {
        return admin().getQueueRuntimeProperties(queue.name());
    }

    private long sizeInBytes(Entity entity) {
        return entity.subscription() == null
                ? runtime(entity).sizeInBytes()
                : admin().getTopicRuntimeProperties(entity.name()).sizeInBytes();
    }
}
