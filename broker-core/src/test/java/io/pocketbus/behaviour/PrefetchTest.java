package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusReceiveMode;
import org.junit.jupiter.api.Test;

class PrefetchTest extends Behaviour {
    @Test
    @Proves("RCV-6")
    void withoutPrefetchAReceiverTakesOnlyWhatItWasAskedFor() {
        Entity orders = queue("orders");
        orders.send("a", "b");
        expect(orders.receiver(), "a");
        expect(orders.receiver(), "b");
    }

    @Test
    @Proves("RCV-6")
    void prefetchedMessagesAreHiddenFromOthersAndComeInOrder() {
        Entity orders = queue("orders");
        orders.send("a", "b", "c");
        var eager = orders.receiver(ReceiverOptions.builder().prefetchCount(5));
        expectAll(eager, "a", "b");
        expectNothing(orders.receiver());
        orders.send("d");
        expectAll(eager, "c", "d");
    }

    @Test
    @Proves("RCV-6")
    void aLockRunsOutWhileItsMessageWaitsInTheBuffer() {
        needsInProcess("the moment at which the buffer fills is not known");
        Entity orders = queue("orders", o -> o.lockDuration(SHORT));
        orders.send("a", "b");
        var eager = orders.receiver(ReceiverOptions.builder().prefetchCount(1));
        eager.completeMessage(expect(eager, "a"));
        pass(SHORT);
        var stale = expect(eager, "b");
        assertThatThrownBy(() -> eager.completeMessage(stale)).isInstanceOf(MessageLockLostException.class);
    }

    @Test
    @Proves("RCV-6")
    void inReceiveAndDeleteModeTheBufferIsLostWithTheReceiver() {
        needsInProcess("the moment at which the buffer fills is not known");
        Entity orders = queue("orders");
        orders.send("a", "b", "c", "d");
        var eager = orders.receiver(
                ReceiverOptions.builder().prefetchCount(2).receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
        expect(eager, "a");
        eager.close();
        expect(orders.receiver(), "d");
        expectCounts(orders, 1, 0);
    }

    @Test
    @Proves({"RCV-6", "ENT-5"})
    void aPrefetchingReceiverReportsAMissingEntityAndRecovers() {
        var eager =
                entity(name("orders"), null).receiver(ReceiverOptions.builder().prefetchCount(2));
        assertThatThrownBy(() -> tryToReceive(eager)).isInstanceOf(MessagingEntityNotFoundException.class);
        queue("orders").send("a");
        expect(eager, "a");
    }
}
