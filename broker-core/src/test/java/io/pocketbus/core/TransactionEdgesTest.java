package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageAlreadySettledException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Which faults a transaction reports at the operation, and which at the commit. */
class TransactionEdgesTest extends OrdersFixture {
    private static final ServiceBusMessage MESSAGE = ServiceBusMessage.of("a");

    private final ServiceBusTransaction transaction = client.beginTransaction();

    @Test
    @Proves("TXN-1")
    void aTransactionCanCancelWhatItHasJustScheduled() {
        List<Long> numbers = sender.scheduleMessages(List.of(MESSAGE), START.plus(HOUR), transaction);

        sender.cancelScheduledMessages(numbers, transaction);
        transaction.commit();

        assertThat(counts().totalMessageCount()).isZero();
    }

    @Test
    @Proves("SCH-5")
    void cancellingAnUnknownNumberFailsAtOnce() {
        assertThrows(MessageNotFoundException.class, () -> sender.cancelScheduledMessages(List.of(7L), transaction));
    }

    @Test
    @Proves("TXN-4")
    void anOperationAfterTheTimeOutIsRefused() {
        sender.sendMessage(MESSAGE, transaction);
        time.advance(HOUR);

        assertThatThrownBy(() -> sender.sendMessage(MESSAGE, transaction))
                .isInstanceOf(ServiceBusException.class)
                .hasMessageContaining("timed out");
    }

    @Test
    void aCommitToAQueueThatWasDisabledMeanwhileFailsAndHoldsNothing() {
        long idle = bus.memoryUsed();
        sender.sendMessage(MESSAGE, transaction);
        bus.admin()
                .updateQueue(
                        "orders",
                        QueueOptions.builder()
                                .status(EntityStatus.SEND_DISABLED)
                                .build());

        assertThrows(MessagingEntityDisabledException.class, transaction::commit);

        assertThat(counts().totalMessageCount()).isZero();
        assertThat(bus.memoryUsed()).isEqualTo(idle);
    }

    @Test
    void aRefusedSecondSettlementLeavesTheFirstToTheCommit() {
        send("a");
        var message = next(receiver);
        var transaction = client.beginTransaction();
        receiver.completeMessage(message, transaction);
        assertThrows(ServiceBusException.class, () -> receiver.abandonMessage(message, transaction));

        transaction.commit();

        assertThrows(MessageAlreadySettledException.class, () -> receiver.completeMessage(message));
    }
}
