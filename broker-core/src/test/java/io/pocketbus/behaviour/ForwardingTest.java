package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusException;
import io.pocketbus.admin.CorrelationRuleFilter;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Auto-forwarding that succeeds, and its set-up. */
class ForwardingTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("FWD-1")
    void messagesMoveToAQueueInOrder(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind, o -> o.forwardTo(target.name()));

        source.send("a", "b", "c");

        expectAll(target.receiver(), "a", "b", "c");
        eventually(() -> assertThat(source.counts().total()).isZero());
    }

    @OnEachKind
    @Proves({"FWD-1", "FWD-9"})
    void aDestinationTopicAppliesItsRules(Kind kind) {
        String target = topic("target");
        Entity all = subscription(target, "all");
        Entity paid = filtered(
                target, "paid", CorrelationRuleFilter.builder().subject("paid").build());
        Entity source = create(kind, o -> o.forwardTo(target));

        source.send(message("a").subject("placed"));
        source.send(message("b").subject("paid"));

        expectAll(all.receiver(), "a", "b");
        expect(paid.receiver(), "b");
    }

    @OnEachKind
    @Proves("FWD-1")
    void aForwardWakesAWaitingReceiver(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind, o -> o.forwardTo(target.name()));
        var waiting = target.receiver().receiveMessagesAsync(1, PATIENCE);

        source.send("a");

        assertThat(bodies(result(waiting))).containsExactly("a");
    }

    @OnEachKind
    @Proves("FWD-2")
    void theDestinationMustExistWhenItIsSet(Kind kind) {
        Entity source = create(kind);

        assertThrows(IllegalArgumentException.class, () -> source.update(o -> o.forwardTo(name("none"))));
        assertThrows(
                IllegalArgumentException.class,
                () -> source.update(o -> o.forwardDeadLetteredMessagesTo(name("none"))));
        assertThrows(IllegalArgumentException.class, () -> queue("new", o -> o.forwardTo(name("none"))));

        assertThat(source.options().forwardTo()).isNull();
        assertThat(admin().queueExists(name("new"))).isFalse();
    }

    @OnEachKind
    @Proves("FWD-4")
    void aSessionEntityCannotForward(Kind kind) {
        String target = queue("target").name();
        Entity source = withSessions(kind);

        assertThrows(IllegalArgumentException.class, () -> source.update(o -> o.forwardTo(target)));
        assertThrows(
                IllegalArgumentException.class,
                () -> queue("new", o -> o.requiresSession(true).forwardTo(target)));
    }

    @OnEachKind
    @Proves("FWD-5")
    void aSourceCannotBeReceivedFromButItsDeadLetterQueueCan(Kind kind) {
        Entity source = create(kind);
        source.send("dead");
        var receiver = source.receiver();
        receiver.deadLetterMessage(expect(receiver, "dead"));

        source.update(o -> o.forwardTo(queue("target").name()));

        assertNotAllowed(() -> tryToReceive(source.receiver()));
        expect(source.deadLetterReceiver(), "dead");
    }

    @OnEachKind
    @Proves({"FWD-5", "FWD-9"})
    void aReceiverThatWasWaitingGetsNothingOnceTheEntityForwards(Kind kind) {
        needsInProcess("the receive must be waiting before the update");
        Entity target = queue("target");
        Entity source = create(kind);
        var waiting = source.receiver().receiveMessagesAsync(1, PATIENCE);

        source.update(o -> o.forwardTo(target.name()));
        source.send("a");

        expect(target.receiver(), "a");
        assertFails(waiting, ServiceBusException.class);
    }

    @OnEachKind
    @Proves("FWD-8")
    void theSessionIdIsKept(Kind kind) {
        Entity target = queue("target", o -> o.requiresSession(true));
        Entity source = create(kind, o -> o.forwardTo(target.name()));

        sendInSession(source, "s", "a", "b");

        expectAll(target.sessionReceiver("s"), "a", "b");
    }

    @OnEachKind
    @Proves("FWD-9")
    void theDestinationNumbersTheMessageAndCapsItsLife(Kind kind) {
        Entity target = queue("target", o -> o.defaultMessageTimeToLive(Duration.ofHours(1)));
        Entity source = create(kind, o -> o.forwardTo(target.name()));
        target.send("direct");

        source.send(message("forwarded").messageId("m").timeToLive(Duration.ofDays(1)));

        var forwarded = expectAll(target.receiver(), "direct", "forwarded").get(1);
        assertThat(forwarded.messageId()).isEqualTo("m");
        assertThat(forwarded.sequenceNumber()).isEqualTo(2);
        assertThat(forwarded.expiresAt()).isEqualTo(forwarded.enqueuedTime().plus(Duration.ofHours(1)));
    }

    @OnEachKind
    @Proves({"FWD-9", "TTL-2"})
    void theSourcesCeilingTravelsWithTheMessage(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind, o -> o.forwardTo(target.name()).defaultMessageTimeToLive(Duration.ofHours(1)));

        source.send(message("a").timeToLive(Duration.ofDays(1)));

        assertTime(expect(target.receiver(), "a").expiresAt(), now().plus(Duration.ofHours(1)));
    }

    @Test
    @Proves({"FWD-9", "DUP-1"})
    void theDestinationDropsTheSecondOfTwoForwardedCopies() {
        Entity target = queue("target", o -> o.requiresDuplicateDetection(true));
        String topic = topic("events");
        Entity first = subscription(topic, "first", o -> o.forwardTo(target.name()));
        Entity second = subscription(topic, "second", o -> o.forwardTo(target.name()));

        first.send("a");

        expect(target.receiver(), "a");
        expectNothing(target.receiver());
        eventually(() ->
                assertThat(first.counts().total() + second.counts().total()).isZero());
    }

    @OnEachKind
    @Proves("FWD-9")
    void settingForwardToMovesTheBacklogAndClearingItStopsForwarding(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind);
        source.send("a", "b");

        source.update(o -> o.forwardTo(target.name()));
        source.send("c");
        expectAll(target.receiver(), "a", "b", "c");

        source.update(o -> o.forwardTo(null));
        source.send("d");
        expect(source.receiver(), "d");
    }

    @OnEachKind
    @Proves({"FWD-9", "LCK-8"})
    void aLockedMessageOfTheBacklogMovesToo(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind, o -> o.lockDuration(SHORT));
        source.send("a");
        expect(source.receiver(), "a");

        source.update(o -> o.forwardTo(target.name()));
        pass(SHORT);

        assertThat(expect(target.receiver(), "a").deliveryCount()).isZero();
    }

    @OnEachKind
    @Proves({"FWD-9", "TTL-4"})
    void anExpiredMessageOfTheBacklogIsNotRevived(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind);
        source.send(message("expired").timeToLive(SHORT));
        source.send("alive");
        pass(SHORT);

        source.update(o -> o.forwardTo(target.name()));

        expect(target.receiver(), "alive");
    }

    @OnEachKind
    @Proves({"FWD-1", "SCH-1"})
    void aScheduledMessageIsForwardedAtItsTime(Kind kind) {
        Entity target = queue("target");
        Entity source = create(kind, o -> o.forwardTo(target.name()));
        Instant due = now().plus(SHORT);
        schedule(source, message("a"), due);

        passToJustBefore(due);
        expectScheduled(source, 1);
        expectNothing(target.receiver());

        passTo(due);
        expect(target.receiver(), "a");
    }
}
