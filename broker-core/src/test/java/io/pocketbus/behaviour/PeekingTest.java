package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import java.util.Collections;
import org.junit.jupiter.api.Test;

/** Looking at messages without taking them. */
class PeekingTest extends Behaviour {
    @OnEachKind
    @Proves("PEEK-1")
    void aPeekTakesNothingAndCannotBeSettled(Kind kind) {
        Entity entity = create(kind);
        entity.send("a");
        assertThat(entity.deletingReceiver().peekMessages(1)).hasSize(1);
        var receiver = entity.receiver();

        Move.assertAllFail(
                IllegalStateException.class, receiver, receiver.peekMessages(1).get(0));
        assertThat(expect(receiver, "a").deliveryCount()).isZero();
    }

    @OnEachKind
    @Proves("PEEK-2")
    void aPeekShowsEverythingButDeadLettersWithoutLockData(Kind kind) {
        Entity entity = create(kind);
        entity.send("locked", "deferred", "dead");
        var receiver = entity.receiver();
        var held = receive(receiver, 3);
        receiver.deferMessage(held.get(1));
        receiver.deadLetterMessage(held.get(2));
        entity.send(message("expired").timeToLive(SHORT));
        entity.send("active");
        pass(SHORT);

        var peeked = entity.receiver().peekMessages(10);
        assertThat(bodies(peeked)).containsExactly("locked", "deferred", "expired", "active");
        assertThat(peeked.get(0).state()).isEqualTo(ServiceBusMessageState.ACTIVE);
        assertThat(peeked.get(1).state()).isEqualTo(ServiceBusMessageState.DEFERRED);
        assertThat(peeked.get(0).lockToken()).isNull();
        assertThat(peeked.get(0).lockedUntil()).isNull();
        assertThat(bodies(entity.deadLetterReceiver().peekMessages(10))).containsExactly("dead");
    }

    @OnEachKind
    @Proves("PEEK-4")
    void eachReceiverContinuesWhereItsLastPeekEnded(Kind kind) {
        Entity entity = create(kind);
        entity.send("a", "b", "c", "d");
        var receiver = entity.receiver();

        assertThat(bodies(receiver.peekMessages(2))).containsExactly("a", "b");
        assertThat(bodies(receiver.peekMessages(1))).containsExactly("c");
        assertThat(bodies(entity.receiver().peekMessages(1))).containsExactly("a");
        assertThat(bodies(receiver.peekMessages(1, 2))).containsExactly("b");
        assertThat(bodies(receiver.peekMessages(10))).containsExactly("c", "d");
    }

    @Test
    @Proves("PEEK-4")
    void aPeekFromAConsumedNumberStartsAtTheNextMessage() {
        Entity orders = queue("orders");
        orders.send("a", "b", "c");
        var receiver = orders.receiver();
        receiver.completeMessage(receive(receiver, 2).get(1));
        assertThat(bodies(receiver.peekMessages(10, 2))).containsExactly("c");
    }

    @Test
    @Proves("PEEK-5")
    void aPeekReturnsAtMost250AndNothingAtTheEnd() {
        Entity orders = queue("orders");
        orders.sender().sendMessages(Collections.nCopies(260, ServiceBusMessage.of("a")));
        var receiver = orders.receiver();

        assertThat(receiver.peekMessages(1000)).hasSize(250);
        assertThat(receiver.peekMessages(1000)).hasSize(10);
        assertThat(receiver.peekMessages(1000)).isEmpty();
        orders.send("new");
        assertThat(bodies(receiver.peekMessages(1000))).containsExactly("new");
    }
}
