package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageAlreadySettledException;
import io.pocketbus.ServiceBusMessage;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AsynchronousCallsTest extends Behaviour {
    @Test
    @Proves({"SET-1", "SET-4", "SET-6", "LCK-6"})
    void aMessageIsSentRenewedAbandonedAndCompletedThroughFutures() {
        Entity orders = queue("orders");
        var receiver = orders.receiver();
        var pending = receiver.receiveMessagesAsync(1, PATIENCE);
        orders.sender().sendMessageAsync(ServiceBusMessage.of("a")).join();

        var first = pending.join().get(0);
        assertThat(receiver.renewMessageLockAsync(first).join()).isEqualTo(first.lockedUntil());
        receiver.abandonMessageAsync(first, Map.of("attempt", 1)).join();

        var second = expect(receiver, "a");
        assertThat(second.applicationProperties()).containsEntry("attempt", 1);
        receiver.completeMessageAsync(second).join();
        assertThatThrownBy(() -> receiver.completeMessageAsync(second).join())
                .hasCauseInstanceOf(MessageAlreadySettledException.class);
        expectCounts(orders, 0, 0);
    }

    @Test
    @Proves({"DEF-1", "PEEK-4", "SET-3"})
    void aMessageIsPeekedDeferredAndDeadLetteredThroughFutures() {
        Entity orders = queue("orders");
        var receiver = orders.receiver();
        orders.send("a");
        assertThat(bodies(receiver.peekMessagesAsync(1).join())).containsExactly("a");
        assertThat(receiver.peekMessagesAsync(1).join()).isEmpty();

        var message = expect(receiver, "a");
        receiver.deferMessageAsync(message).join();
        var deferred = receiver.receiveDeferredMessagesAsync(List.of(message.sequenceNumber()))
                .join();
        receiver.deadLetterMessageAsync(deferred.get(0), "Stale", "Too old").join();
        assertThat(expect(orders.deadLetterReceiver(), "a").deadLetterReason()).isEqualTo("Stale");
    }

    @Test
    @Proves("SCH-4")
    void aMessageIsScheduledAndCancelledThroughFutures() {
        Entity orders = queue("orders");
        var numbers = orders.sender()
                .scheduleMessagesAsync(List.of(ServiceBusMessage.of("a")), now().plusSeconds(3600))
                .join();
        assertThat(orders.receiver().peekMessages(1)).hasSize(1);
        orders.sender().cancelScheduledMessagesAsync(numbers).join();
        assertThat(orders.receiver().peekMessages(1)).isEmpty();
    }

    @Test
    @Proves("RCV-2")
    void aCancelledReceiveLeavesTheMessageForTheNextOne() {
        Entity orders = queue("orders");
        var receiver = orders.receiver();
        assertThat(receiver.receiveMessagesAsync(1, PATIENCE).cancel(true)).isTrue();
        orders.send("a");
        assertThat(expect(receiver, "a").deliveryCount()).isZero();
    }
}
