package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusTransaction;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Work on one entity that takes effect together or not at all. */
class TransactionTest extends FeatureBehaviour {
    @OnEachKind
    @Proves({"TXN-1", "TXN-6"})
    void aSendAndTheFourSettlementsCommitTogether(Kind kind) {
        Entity orders = create(kind);
        orders.send("completed", "abandoned", "deferred", "dead");
        var receiver = orders.receiver();
        var held = receive(receiver, 4);

        try (var transaction = client().beginTransaction()) {
            settleInEachWay(receiver, held, transaction);
            orders.sender().sendMessage(message("sent").build(), transaction);
            try (var other = orders.receiver()) {
                expectNothing(other);
            }
            expectCounts(orders, 4, 0);
            transaction.commit();
        }

        assertThat(expectAll(receiver, "abandoned", "sent").get(0).deliveryCount())
                .isEqualTo(1);
        assertThat(bodies(receiver.receiveDeferredMessages(List.of(held.get(2).sequenceNumber()))))
                .containsExactly("deferred");
        expectCounts(orders, 3, 1);
    }

    @OnEachKind
    @Proves({"TXN-1", "TXN-3"})
    void rolledBackSettlementsLeaveTheMessagesLockedToBeSettledAgain(Kind kind) {
        Entity orders = create(kind);
        orders.send("a", "b", "c", "d");
        var receiver = orders.receiver();
        var held = receive(receiver, 4);

        try (var transaction = client().beginTransaction()) {
            settleInEachWay(receiver, held, transaction);
            transaction.rollback();
        }

        expectNothing(orders.receiver());
        expectCounts(orders, 4, 0);
        held.forEach(receiver::completeMessage);
        expectCounts(orders, 0, 0);
    }

    @OnEachKind
    @Proves("TXN-1")
    void aReceiveIsNotRolledBack(Kind kind) {
        Entity orders = create(kind);
        orders.send("a");

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("b").build(), transaction);
            expect(orders.deletingReceiver(), "a");
        }

        expectCounts(orders, 0, 0);
    }

    @ParameterizedTest
    @CsvSource({"QUEUE, true, new", "QUEUE, false, old", "SUBSCRIPTION, true, new", "SUBSCRIPTION, false, old"})
    @Proves("TXN-1")
    void schedulingAndCancellingTakePart(Kind kind, boolean commit, String survivor) {
        Entity orders = create(kind);
        Instant due = now().plus(SHORT);
        long old = schedule(orders, message("old"), due);

        try (var transaction = client().beginTransaction()) {
            orders.sender().cancelScheduledMessages(List.of(old), transaction);
            orders.sender().scheduleMessages(List.of(message("new").build()), due, transaction);
            if (commit) {
                transaction.commit();
            }
        }

        passTo(due);
        expect(orders.receiver(), survivor);
        expectCounts(orders, 1, 0);
    }

    @OnEachKind
    @Proves({"TXN-1", "SCH-2"})
    void aNumberGivenInATransactionCancelsTheMessageAfterTheCommit(Kind kind) {
        Entity orders = create(kind);
        List<Long> numbers;
        try (var transaction = client().beginTransaction()) {
            numbers = orders.sender().scheduleMessages(List.of(message("a").build()), now().plus(SHORT), transaction);
            orders.send("in between");
            transaction.commit();
        }

        orders.sender().cancelScheduledMessages(numbers);

        expectScheduled(orders, 0);
        expect(orders.receiver(), "in between");
    }

    @OnEachKind
    @Proves({"TXN-2", "SCH-3"})
    void aMessageThatFallsDueBeforeTheCommitJoinsTheBackOfTheQueue(Kind kind) {
        Entity orders = create(kind);

        try (var transaction = client().beginTransaction()) {
            orders.sender().scheduleMessages(List.of(message("scheduled").build()), now().plus(SHORT), transaction);
            orders.send("ordinary");
            pass(SHORT);
            transaction.commit();
        }

        expectAll(orders.receiver(), "ordinary", "scheduled");
    }

    @OnEachKind
    @Proves({"TXN-1", "SES-17"})
    void sessionStateChangesTogetherWithASettlement(Kind kind) {
        Entity steps = withSessions(kind);
        sendInSession(steps, "s", "a");
        var receiver = steps.sessionReceiver("s");
        var message = expect(receiver, "a");

        try (var transaction = client().beginTransaction()) {
            receiver.session().setState(new byte[] {1}, transaction);
        }
        assertThat(receiver.session().getState()).isNull();

        try (var transaction = client().beginTransaction()) {
            receiver.session().setState(new byte[] {2}, transaction);
            receiver.completeMessage(message, transaction);
            transaction.commit();
        }
        assertThat(receiver.session().getState()).containsExactly(2);
        expectCounts(steps, 0, 0);
    }

    @OnEachKind
    @Proves("TXN-2")
    void aSendIsInvisibleUntilTheCommit(Kind kind) {
        Entity orders = create(kind);
        var waiting = orders.receiver().receiveMessagesAsync(1, PATIENCE);

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("a").build(), transaction);
            assertThat(orders.receiver().peekMessages(1)).isEmpty();
            assertThat(waiting).isNotDone();
            transaction.commit();
        }

        assertThat(bodies(result(waiting))).containsExactly("a");
    }

    @OnEachKind
    @Proves({"TXN-2", "DUP-1"})
    void aRolledBackSendLeavesNeitherAMessageNorItsId(Kind kind) {
        Entity orders = sendingTo(kind, o -> o.requiresDuplicateDetection(true));

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("rolled back").messageId("m").build(), transaction);
        }
        orders.send(message("retried").messageId("m"));

        expect(orders.receiver(), "retried");
    }

    @OnEachKind
    @Proves({"TXN-2", "DUP-7"})
    void duplicatesAreDroppedInsideATransactionToo(Kind kind) {
        Entity orders = sendingTo(kind, o -> o.requiresDuplicateDetection(true));

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("first").messageId("m").build(), transaction);
            orders.sender().sendMessage(message("repeat").messageId("m").build(), transaction);
            transaction.commit();
        }

        expect(orders.receiver(), "first");
        expectCounts(orders, 1, 0);
    }

    @Test
    @Proves("TXN-4")
    void aTransactionTimesOutTwoMinutesAfterItsFirstOperation() {
        Entity orders = queue("orders");
        try (var inTime = client().beginTransaction();
                var late = client().beginTransaction()) {
            pass(Duration.ofMinutes(1));
            orders.sender().sendMessage(message("in time").build(), inTime);
            orders.sender().sendMessage(message("late").build(), late);
            Instant end = now().plus(Duration.ofMinutes(2));

            passToJustBefore(end);
            orders.sender().sendMessage(message("buys no time").build(), late);
            inTime.commit();

            passTo(end);
            assertThrows(ServiceBusException.class, late::commit);
        }

        expect(orders.receiver(), "in time");
        expectCounts(orders, 1, 0);
    }

    @Test
    @Proves({"TXN-4", "TXN-3"})
    void aTimedOutTransactionLetsGoOfItsSettlements() {
        Entity orders = queue("orders", o -> o.lockDuration(Duration.ofMinutes(5)));
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(message, transaction);
            pass(Duration.ofMinutes(2));

            receiver.abandonMessage(message);
        }

        expect(receiver, "a");
    }

    @OnEachKind
    @Proves("TXN-5")
    void aTransactionSendsAtMostAHundredMessages(Kind kind) {
        Entity orders = create(kind);
        var hundred = Collections.nCopies(100, message("a").build());

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessages(hundred, transaction);
            transaction.commit();
        }
        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessages(hundred, transaction);
            assertThrows(
                    ServiceBusQuotaExceededException.class,
                    () -> orders.sender().sendMessage(message("b").build(), transaction));
        }

        expectCounts(orders, 100, 0);
    }

    @OnEachKind
    @Proves("TXN-6")
    void aSecondEntityIsNotAllowed(Kind kind) {
        Entity orders = create(kind);
        Entity replies = queue("replies");
        orders.send("a");
        var receiver = orders.receiver();

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(expect(receiver, "a"), transaction);
            assertNotAllowed(() -> replies.sender().sendMessage(message("b").build(), transaction));
        }

        expectCounts(orders, 1, 0);
        expectCounts(replies, 0, 0);
    }

    @Test
    @Proves("TXN-6")
    void theSubscriptionsOfOneTopicAreOneEntity() {
        Entity first = subscription(topic("events"), "first");
        Entity second = subscription(first.name(), "second");
        first.send("a");

        try (var transaction = client().beginTransaction()) {
            for (var receiver : List.of(first.receiver(), second.receiver())) {
                receiver.completeMessage(expect(receiver, "a"), transaction);
            }
            transaction.commit();
        }

        expectCounts(first, 0, 0);
        expectCounts(second, 0, 0);
    }

    @OnEachKind
    @Proves({"TXN-6", "DLQ-14"})
    void aDeadLetterCanBeResubmittedAtomically(Kind kind) {
        Entity orders = create(kind);
        orders.send("a");
        var receiver = orders.receiver();
        receiver.deadLetterMessage(expect(receiver, "a"));
        var deadLetters = orders.deadLetterReceiver();
        var dead = expect(deadLetters, "a");

        try (var transaction = client().beginTransaction()) {
            deadLetters.completeMessage(dead, transaction);
            orders.sender().sendMessage(dead.toMessage(), transaction);
            transaction.commit();
        }

        expectCounts(orders, 1, 0);
    }

    @Test
    @Proves("TXN-9")
    void aSenderOrReceiverOfAnotherClientCannotJoin() {
        Entity foreign = queue("orders").through(newClient());
        foreign.send("a");
        var receiver = foreign.receiver();
        var message = expect(receiver, "a");

        try (var transaction = client().beginTransaction()) {
            assertNotAllowed(() -> foreign.sender().sendMessage(message("b").build(), transaction));
            assertNotAllowed(() -> receiver.completeMessage(message, transaction));
            transaction.commit();
        }

        expectCounts(foreign, 1, 0);
    }

    private static void settleInEachWay(
            ServiceBusReceiver receiver, List<ServiceBusReceivedMessage> held, ServiceBusTransaction transaction) {
        receiver.completeMessage(held.get(0), transaction);
        receiver.abandonMessage(held.get(1), transaction);
        receiver.deferMessage(held.get(2), transaction);
        receiver.deadLetterMessage(held.get(3), transaction);
    }
}
