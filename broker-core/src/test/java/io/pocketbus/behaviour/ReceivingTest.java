package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Order, the two receive modes, waiting and closing. */
class ReceivingTest extends Behaviour {
    @OnEachKind
    @Proves("RCV-1")
    void competingReceiversTakeTheMessagesInOrderAndMayFinishInAnother(Kind kind) {
        Entity entity = create(kind);
        entity.send("a", "b", "c");
        var slow = entity.receiver();
        var fast = entity.receiver();

        var first = expect(slow, "a");
        fast.completeMessage(expect(fast, "b"));
        fast.completeMessage(expect(fast, "c"));
        slow.completeMessage(first);
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("RCV-2")
    void byDefaultAMessageIsHiddenButKeptUntilItIsSettled(Kind kind) {
        Entity entity = create(kind);
        entity.send("a");
        var receiver = entity.receiver();

        assertThat(expect(receiver, "a").lockToken()).isNotNull();
        expectNothing(receiver);
        expectNothing(entity.receiver());
        expectNothing(entity.deletingReceiver());
        expectCounts(entity, 1, 0);
    }

    @OnEachKind
    @Proves("RCV-3")
    void receiveAndDeleteRemovesTheMessageOnDelivery(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");

        var message = expect(entity.deletingReceiver(), "a");
        assertThat(message.lockToken()).isNull();
        assertThat(message.lockedUntil()).isNull();
        expectCounts(entity, 0, 0);
        pass(SHORT);
        expectNothing(entity.receiver());
    }

    @Test
    @Proves("RCV-4")
    void aReceiveReturnsEarlyWithFewerThanAsked() {
        Entity orders = queue("orders");
        orders.send("a");
        assertThat(bodies(outcome(orders.receiver().receiveMessagesAsync(50, Duration.ofHours(1)))))
                .containsExactly("a");
    }

    @Test
    @Proves("RCV-4")
    void aReceiveTakesNoMoreThanAsked() {
        Entity orders = queue("orders");
        orders.send("a", "b");
        assertThat(bodies(orders.receiver().receiveMessages(1, PATIENCE))).containsExactly("a");
        expect(orders.receiver(), "b");
    }

    @OnEachKind
    @Proves("RCV-5")
    void aReceiveThatFindsNothingReturnsEmpty(Kind kind) {
        assertThat(create(kind).receiver().receiveMessages(1, Duration.ofMillis(20)))
                .isEmpty();
    }

    @Test
    @Proves("RCV-5")
    void aReceiveWaitsOutItsWholeTime() {
        needsInProcess("a remote client's time-outs follow the real clock");
        Instant deadline = now().plus(Duration.ofHours(1));
        var waiting = queue("orders").receiver().receiveMessagesAsync(1, Duration.ofHours(1));

        passToJustBefore(deadline);
        assertThat(waiting).isNotDone();
        passTo(deadline);
        assertThat(outcome(waiting)).isEmpty();
    }

    @OnEachKind
    @Proves("RCV-5")
    void aSendEndsTheWait(Kind kind) {
        Entity entity = create(kind);
        var waiting = listen(entity.receiver());
        entity.send("a");
        assertThat(bodies(outcome(waiting))).containsExactly("a");
    }

    @Test
    @Proves("RCV-5")
    void iterationEndsWhenNothingComesWithinTheWait() {
        Entity orders = queue("orders");
        orders.send("a", "b");
        List<String> seen = new ArrayList<>();
        for (var message : orders.receiver(ReceiverOptions.builder().maxWaitTime(briefWait()))) {
            seen.add(message.bodyAsString());
        }
        assertThat(seen).containsExactly("a", "b");
    }

    @Test
    @Proves("RCV-7")
    void closingAClientClosesItsOwnHandlesOnly() {
        Entity orders = queue("orders");
        ServiceBusClient other = newClient();
        var sender = orders.through(other).sender();
        var receiver = orders.through(other).receiver();
        other.close();

        assertThrows(IllegalStateException.class, () -> sender.sendMessage(ServiceBusMessage.of("refused")));
        assertThrows(IllegalStateException.class, () -> tryToReceive(receiver));
        assertThrows(IllegalStateException.class, () -> receiver.peekMessages(1));
        assertThrows(IllegalStateException.class, () -> other.getQueueSender(orders.name()));
        orders.send("a");
        expect(orders.receiver(), "a");
    }
}
