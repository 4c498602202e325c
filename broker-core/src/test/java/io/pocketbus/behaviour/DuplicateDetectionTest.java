package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.core.Tier;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Dropping a repeated send, on queues and topics. */
class DuplicateDetectionTest extends FeatureBehaviour {
    private static final Duration WINDOW = Duration.ofSeconds(20);

    @OnEachKind
    @Proves({"DUP-1", "DUP-2"})
    void aRepeatedIdIsAcceptedAndDroppedWhateverElseDiffers(Kind kind) {
        Entity orders = detecting(kind);

        orders.send(withId("first", "m").partitionKey("x"));
        orders.send(withId("repeat", "m").partitionKey("y").subject("different"));
        orders.send(withId("first", "n"));

        expectAll(orders.receiver(), "first", "first");
        expectCounts(orders, 2, 0);
    }

    @OnEachKind
    @Proves("DUP-1")
    void withoutDetectionARepeatIsKept(Kind kind) {
        Entity orders = create(kind);

        orders.send(withId("first", "m"));
        orders.send(withId("repeat", "m"));

        expectAll(orders.receiver(), "first", "repeat");
    }

    @OnEachKind
    @Proves({"DUP-1", "MSG-2"})
    void aRetryThatBuildsItsMessageAgainWithoutAnIdIsNoDuplicate(Kind kind) {
        Entity orders = detecting(kind);

        orders.send("a", "a");

        expectAll(orders.receiver(), "a", "a");
    }

    @Test
    @Proves("DUP-1")
    void aTopicRemembersAnIdThatNoSubscriptionTook() {
        Entity paid = filtered(
                topic("events", o -> o.requiresDuplicateDetection(true)),
                "paid",
                CorrelationRuleFilter.builder().subject("paid").build());

        paid.send(withId("unmatched", "m"));
        paid.send(withId("repeat", "m").subject("paid"));

        expectNothing(paid.receiver());
    }

    @OnEachKind
    @Proves({"DUP-1", "SND-5"})
    void aSendThatFailsLeavesNoIdBehind(Kind kind) {
        Entity orders = detecting(kind);
        var oversized = message("b").applicationProperty("p", "x".repeat(40 * KB));

        assertThrows(
                ServiceBusException.class,
                () -> orders.sender().sendMessages(List.of(withId("failed", "m").build(), oversized.build())));
        orders.send(withId("retried", "m"));

        expect(orders.receiver(), "retried");
    }

    @OnEachKind
    @Proves("DUP-2")
    void onAPartitionedEntityThePartitionKeyCountsToo(Kind kind) {
        needs(Tier.STANDARD);
        Entity orders = sendingTo(kind, o -> o.requiresDuplicateDetection(true).enablePartitioning(true));

        orders.send(withId("x", "m").partitionKey("x"));
        orders.send(withId("y", "m").partitionKey("y"));
        orders.send(withId("repeat", "m").partitionKey("x"));
        orders.send(withId("split one way", "ab").partitionKey("c"));
        orders.send(withId("split another", "a").partitionKey("bc"));

        assertThat(bodies(receive(orders.receiver(), 4)))
                .containsExactlyInAnyOrder("x", "y", "split one way", "split another");
        expectCounts(orders, 4, 0);
    }

    @OnEachKind
    @Proves("DUP-3")
    void theDefaultWindowIsTenMinutes(Kind kind) {
        Entity orders = sendingTo(kind, o -> o.requiresDuplicateDetection(true));

        assertRemembersFor(orders, Duration.ofMinutes(10));
    }

    @OnEachKind
    @Proves({"DUP-3", "DUP-4"})
    void theWindowRunsFromTheFirstSendAndARepeatDoesNotRestartIt(Kind kind) {
        assertRemembersFor(detecting(kind), WINDOW);
    }

    @Test
    @Proves("DUP-3")
    void theWindowRangesFromTwentySecondsToSevenDays() {
        Duration week = Duration.ofDays(7);
        assertThrows(
                IllegalArgumentException.class,
                () -> queue("short", o -> o.duplicateDetectionHistoryTimeWindow(WINDOW.minusSeconds(1))));
        assertThrows(
                IllegalArgumentException.class,
                () -> topic("long", o -> o.duplicateDetectionHistoryTimeWindow(week.plusSeconds(1))));

        assertRemembersFor(
                queue("week", o -> o.requiresDuplicateDetection(true).duplicateDetectionHistoryTimeWindow(week)), week);
    }

    @Test
    @Proves({"DUP-3", "ENT-10"})
    void aShortenedWindowHoldsForNewIdsWhileOlderOnesAreRemembered() {
        Entity orders = queue("orders", o -> o.requiresDuplicateDetection(true));
        orders.send(withId("old", "old"));
        receive(orders.deletingReceiver(), 1);

        admin().updateQueue(
                        orders.name(),
                        admin().getQueue(orders.name()).options().toBuilder()
                                .duplicateDetectionHistoryTimeWindow(WINDOW)
                                .build());

        assertRemembersFor(orders, WINDOW);
    }

    @OnEachKind
    @Proves("DUP-4")
    void consumingAMessageDoesNotClearItsId(Kind kind) {
        Entity orders = detecting(kind);
        var receiver = orders.receiver();
        orders.send(withId("first", "m"));
        receiver.completeMessage(expect(receiver, "first"));

        orders.send(withId("repeat", "m"));

        expectNothing(receiver);
    }

    @OnEachKind
    @Proves({"DUP-4", "DLQ-14"})
    void aDeadLetterResubmittedUnderItsOldIdIsDropped(Kind kind) {
        Entity orders = detecting(kind);
        var receiver = orders.receiver();
        orders.send("a");
        receiver.deadLetterMessage(expect(receiver, "a"));

        orders.sender().sendMessage(expect(orders.deadLetterReceiver(), "a").toMessage());

        expectNothing(receiver);
    }

    @OnEachKind
    @Proves({"DUP-5", "DUP-6"})
    void scheduledAndOrdinaryMessagesSuppressEachOther(Kind kind) {
        Entity orders = detecting(kind);
        Instant due = now().plus(SHORT);

        schedule(orders, withId("scheduled first", "m"), due);
        orders.send(withId("dropped", "m"));
        orders.send(withId("sent first", "n"));
        assertThat(orders.sender()
                        .scheduleMessages(List.of(withId("dropped", "n").build()), due))
                .hasSize(1);
        expectScheduled(orders, 1);

        passTo(due);
        expectAll(orders.receiver(), "sent first", "scheduled first");
        expectCounts(orders, 2, 0);
    }

    @OnEachKind
    @Proves("DUP-5")
    void activationNeitherChecksNorLogsTheId(Kind kind) {
        Entity orders = detecting(kind);
        Instant due = now().plus(WINDOW).plus(SHORT);
        schedule(orders, withId("m scheduled", "m"), due);
        schedule(orders, withId("n scheduled", "n"), due);

        pass(WINDOW);
        orders.send(withId("m before", "m"));
        passTo(due);
        orders.send(withId("n after", "n"));

        expectAll(orders.receiver(), "m before", "m scheduled", "n scheduled", "n after");
    }

    @OnEachKind
    @Proves({"DUP-6", "SCH-5"})
    void theNumberOfADroppedDuplicateCancelsNothing(Kind kind) {
        Entity orders = detecting(kind);
        Instant due = now().plus(SHORT);
        schedule(orders, withId("kept", "m"), due);
        long dropped = schedule(orders, withId("repeat", "m"), due);
        schedule(orders, withId("next", "n"), due);

        assertThrows(MessageNotFoundException.class, () -> orders.sender().cancelScheduledMessages(List.of(dropped)));

        expectScheduled(orders, 2);
    }

    @OnEachKind
    @Proves("DUP-7")
    void inABatchTheFirstWinsAndCaseCounts(Kind kind) {
        Entity orders = detecting(kind);

        orders.sender()
                .sendMessages(List.of(
                        withId("first", "m").build(),
                        withId("repeat", "m").build(),
                        withId("upper", "M").build()));

        expectAll(orders.receiver(), "first", "upper");
    }

    @OnEachKind
    @Proves("DUP-7")
    void cancellingAScheduledMessageDoesNotClearItsId(Kind kind) {
        Entity orders = detecting(kind);
        long number = schedule(orders, withId("cancelled", "m"), now().plus(SHORT));
        orders.sender().cancelScheduledMessages(List.of(number));

        orders.send(withId("repeat", "m"));

        expectNothing(orders.receiver());
    }

    @OnEachKind
    @Proves("DUP-8")
    void theMessageThatWasKeptCanStillBeDeliveredTwice(Kind kind) {
        Entity orders = detecting(kind);
        var receiver = orders.receiver();
        orders.send(withId("a", "m"));

        receiver.abandonMessage(expect(receiver, "a"));

        assertThat(expect(receiver, "a").messageId()).isEqualTo("m");
    }

    @Test
    @Proves({"DUP-5", "SCH-8", "SES-5"})
    void aScheduledSessionMessageOnADetectingTopicReachesEachSubscriptionOnce() {
        Entity plain = detecting(Kind.SUBSCRIPTION);
        Entity ordered = subscription(plain.name(), "ordered", o -> o.requiresSession(true));
        Instant due = now().plus(SHORT);
        schedule(plain, withId("a", "m").sessionId("s"), due);
        plain.send(withId("repeat in another session", "m").sessionId("t"));
        expectNoFreeSession(ordered);

        passTo(due);

        expect(nextSession(ordered), "a");
        expectCounts(ordered, 1, 0);
        expectCounts(plain, 1, 0);
    }

    @OnEachKind
    @Proves({"DUP-1", "SND-1"})
    void aDroppedRepeatLeavesNoGapInTheNumbers(Kind kind) {
        Entity orders = detecting(kind);

        List.of("m", "m", "n").forEach(id -> orders.send(withId(id, id)));

        assertThat(expectAll(orders.receiver(), "m", "n"))
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(1L, 2L);
    }

    @Test
    @Proves({"DUP-3", "FWD-9", "SCH-1"})
    void aMessageForwardedAtTheInstantTheWindowEndsIsKept() {
        needsVirtualTime();
        Entity target = detecting(Kind.QUEUE);
        Entity source = queue("source", o -> o.forwardTo(target.name()));
        schedule(source, withId("forwarded", "m"), now().plus(WINDOW));
        target.send(withId("first", "m"));

        pass(WINDOW);

        expectAll(target.receiver(), "first", "forwarded");
    }

    private void assertRemembersFor(Entity entity, Duration window) {
        entity.send(withId("first", "m"));
        Instant end = now().plus(window);

        passToJustBefore(end);
        entity.send(withId("inside", "m"));
        passTo(end);
        entity.send(withId("outside", "m"));
        entity.send(withId("inside the new window", "m"));

        expectAll(entity.receiver(), "first", "outside");
        expectCounts(entity, 2, 0);
    }

    private Entity detecting(Kind kind) {
        return sendingTo(kind, o -> o.requiresDuplicateDetection(true).duplicateDetectionHistoryTimeWindow(WINDOW));
    }

    private static ServiceBusMessage.Builder withId(String body, String id) {
        return message(body).messageId(id);
    }
}
