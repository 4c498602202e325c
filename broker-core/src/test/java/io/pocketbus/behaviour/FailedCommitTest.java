package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.SessionLockLostException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens between an operation and the commit, a transaction applies all of its work or none. */
class FailedCommitTest extends FeatureBehaviour {
    @OnEachKind
    @Proves("TXN-10")
    void aCommitAfterALockExpiredAppliesNothing(Kind kind) {
        Entity orders = create(kind, o -> o.lockDuration(SHORT));
        orders.send("a");
        var receiver = orders.receiver();

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("b").build(), transaction);
            receiver.completeMessage(expect(receiver, "a"), transaction);
            pass(SHORT);
            assertThat(expect(orders.receiver(), "a").deliveryCount()).isEqualTo(1);

            assertThrows(MessageLockLostException.class, transaction::commit);
        }

        expectCounts(orders, 1, 0);
    }

    @OnEachKind
    @Proves("TXN-10")
    void aCommitAppliesNothingIfALockHadExpiredBeforeItsSettlement(Kind kind) {
        Entity orders = create(kind, o -> o.lockDuration(SHORT));
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");
        pass(SHORT);

        try (var transaction = client().beginTransaction()) {
            var unheeded = receiver.completeMessageAsync(message, transaction);
            orders.sender().sendMessage(message("b").build(), transaction);
            var unused = unheeded.handle((done, failure) -> true).join();

            assertThrows(MessageLockLostException.class, transaction::commit);
        }

        expectCounts(orders, 1, 0);
    }

    @OnEachKind
    @Proves({"TXN-10", "SES-13"})
    void aCommitAfterTheSessionLockExpiredAppliesNothing(Kind kind) {
        Entity steps = withSessions(kind);
        var receiver = steps.sessionReceiver("s");

        try (var transaction = client().beginTransaction()) {
            steps.sender().sendMessage(message("a").sessionId("s").build(), transaction);
            receiver.session().setState(new byte[] {1}, transaction);
            pass(SHORT);

            assertThrows(SessionLockLostException.class, transaction::commit);
        }

        assertThat(steps.sessionReceiver("s").session().getState()).isNull();
        expectCounts(steps, 0, 0);
    }

    @OnEachKind
    @Proves({"TXN-10", "SCH-5"})
    void aCommitAfterTheCancelledMessageActivatedAppliesNothing(Kind kind) {
        Entity orders = create(kind);
        long number = schedule(orders, message("a"), now().plus(SHORT));

        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("b").build(), transaction);
            orders.sender().cancelScheduledMessages(List.of(number), transaction);
            pass(SHORT);

            assertThrows(MessageNotFoundException.class, transaction::commit);
        }

        expect(orders.receiver(), "a");
        expectCounts(orders, 1, 0);
    }

    @OnEachKind
    @Proves({"TXN-10", "SES-13"})
    void aSettlementWhoseSessionWasLostFailsTheCommitForThatReason(Kind kind) {
        Entity steps = withSessions(kind);
        steps.send(message("a").sessionId("s"));
        var receiver = steps.sessionReceiver("s");

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(expect(receiver, "a"), transaction);
            pass(SHORT);

            assertThrows(SessionLockLostException.class, transaction::commit);
        }

        expectCounts(steps, 1, 0);
    }

    @Test
    @Proves({"TXN-10", "ENT-18"})
    void aCommitDoesNotReachARecreatedEntity() {
        Entity old = queue("orders");
        try (var transaction = client().beginTransaction()) {
            old.sender().sendMessage(message("a").build(), transaction);
            old.delete();
            Entity orders = queue("orders");

            assertThrows(ServiceBusException.class, transaction::commit);

            expectCounts(orders, 0, 0);
        }
    }

    @Test
    @Proves({"TXN-10", "ENT-12"})
    void sendsThatEachFitButNotTogetherApplyNothing() {
        Entity orders = queue("orders");
        fill(orders);
        receive(orders.deletingReceiver(), 1);
        long before = orders.counts().active();

        assertThrows(ServiceBusQuotaExceededException.class, () -> {
            try (var transaction = client().beginTransaction()) {
                orders.sender().sendMessage(ofSize(100 * KB).build(), transaction);
                orders.sender().sendMessage(ofSize(100 * KB).build(), transaction);
                transaction.commit();
            }
        });

        expectCounts(orders, before, 0);
    }

    @OnEachKind
    @Proves({"TXN-10", "SET-6"})
    void twoTransactionsCannotBothSettleOneMessage(Kind kind) {
        Entity orders = create(kind);
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");

        try (var first = client().beginTransaction();
                var second = client().beginTransaction()) {
            receiver.completeMessage(message, first);
            assertThrows(ServiceBusException.class, () -> {
                receiver.deadLetterMessage(message, second);
                first.commit();
                second.commit();
            });
        }

        assertThat(orders.counts().deadLetter()).isZero();
    }

    @OnEachKind
    @Proves({"TXN-10", "SET-6"})
    void oneTransactionCannotSettleAMessageTwice(Kind kind) {
        Entity orders = create(kind);
        orders.send("a");
        var receiver = orders.receiver();
        var message = expect(receiver, "a");

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(message, transaction);
            assertThrows(ServiceBusException.class, () -> receiver.deadLetterMessage(message, transaction));
        }

        expectCounts(orders, 1, 0);
    }

    @ParameterizedTest
    @CsvSource({"true, 1", "false, 0"})
    @Proves("TXN-10")
    void aFinishedTransactionCannotBeReused(boolean commit, int stored) {
        Entity orders = queue("orders");
        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(message("a").build(), transaction);
            if (commit) {
                transaction.commit();
            } else {
                transaction.rollback();
            }

            assertThrows(
                    IllegalStateException.class,
                    () -> orders.sender().sendMessage(message("b").build(), transaction));
            assertThrows(IllegalStateException.class, transaction::commit);
        }

        expectCounts(orders, stored, 0);
    }
}
