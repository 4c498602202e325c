package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusReceivedMessage;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Message locks and the delivery count. */
class LocksTest extends Behaviour {
    @OnEachKind
    @Proves("LCK-1")
    void aLockEndsAtItsDeadlineAndTheNextDeliveryHasANewOne(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var first = expect(entity.receiver(), "a");
        Instant deadline = now().plus(SHORT);
        assertLockedFor(first.lockedUntil(), SHORT);

        var other = entity.receiver();
        passToJustBefore(deadline);
        expectNothing(other);
        passTo(deadline);
        assertThat(expect(other, "a").lockToken()).isNotNull().isNotEqualTo(first.lockToken());
    }

    @OnEachKind
    @Proves("LCK-1")
    void aMessageCanBeSettledUntilItsLockEnds(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");

        passToJustBefore(now().plus(SHORT));
        receiver.completeMessage(message);
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("LCK-1")
    void aWaitingReceiverGetsTheMessageWhenTheLockEnds(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        expect(entity.receiver(), "a");
        var waiting = listen(entity.receiver());
        pass(SHORT);
        assertThat(bodies(outcome(waiting))).containsExactly("a");
    }

    @OnEachKind
    @Proves({"LCK-2", "LCK-3"})
    void theCountStartsAtZeroAndRisesWithEachAbandonOrExpiry(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var receiver = entity.receiver();

        var first = expect(receiver, "a");
        receiver.abandonMessage(first);
        var second = expect(receiver, "a");
        pass(SHORT);
        var third = expect(receiver, "a");

        assertThat(List.of(first, second, third))
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsExactly(0, 1, 2);
    }

    @OnEachKind
    @Proves("LCK-4")
    void releasedMessagesReturnToTheFrontInSequenceOrder(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a", "b", "c", "d");
        var receiver = entity.receiver();
        var held = expectAll(receiver, "a", "b", "c");
        receiver.abandonMessage(held.get(2));
        receiver.abandonMessage(held.get(0));
        pass(SHORT);

        assertThat(expectAll(receiver, "a", "b", "c", "d"))
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(1L, 2L, 3L, 4L);
    }

    @OnEachKind
    @Proves("LCK-5")
    void theTenthAbandonDeadLettersAtOnce(Kind kind) {
        Entity entity = create(kind);
        entity.send("poison");
        var receiver = entity.receiver();
        for (int count = 0; count < 10; count++) {
            var message = expect(receiver, "poison");
            assertThat(message.deliveryCount()).isEqualTo(count);
            receiver.abandonMessage(message);
        }
        expectCounts(entity, 0, 1);
        expectNothing(receiver);
    }

    @OnEachKind
    @Proves("LCK-5")
    void theLastLockExpiryDeadLettersAtOnce(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT).maxDeliveryCount(1));
        entity.send("a");
        expect(entity.receiver(), "a");
        Instant deadline = now().plus(SHORT);

        passToJustBefore(deadline);
        expectCounts(entity, 1, 0);
        passTo(deadline);
        expectCounts(entity, 0, 1);
    }

    @OnEachKind
    @Proves("LCK-6")
    void eachRenewalRestartsTheLockFromNow(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        for (int i = 0; i < 2; i++) {
            passToJustBefore(now().plus(SHORT));
            assertLockedFor(receiver.renewMessageLock(message), SHORT);
            assertLockedFor(message.lockedUntil(), SHORT);
        }

        Instant deadline = now().plus(SHORT);
        passToJustBefore(deadline);
        expectNothing(receiver);
        passTo(deadline);
        assertThat(expect(receiver, "a").deliveryCount()).isEqualTo(1);
    }

    @Test
    @Proves("LCK-6")
    void renewingOneLockDoesNotDelayAnother() {
        Entity orders = queue("orders", o -> o.lockDuration(SHORT));
        orders.send("renewed", "left");
        var receiver = orders.receiver();
        var held = expectAll(receiver, "renewed", "left");
        Instant deadline = now().plus(SHORT);
        passToJustBefore(deadline);
        receiver.renewMessageLock(held.get(0));

        passTo(deadline);
        expect(receiver, "left");
    }

    @OnEachKind
    @Proves("LCK-7")
    void anExpiredLockCannotBeRenewed(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        pass(SHORT);
        assertThrows(MessageLockLostException.class, () -> receiver.renewMessageLock(message));
    }

    @OnEachKind
    @Proves("LCK-8")
    void anUpdateTakesTheLocksAwayWithoutCounting(Kind kind) {
        needsVirtualTime(); // Azure may take the lock, but need not.
        Entity entity = create(kind, o -> o.maxDeliveryCount(1));
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        entity.update(o -> o.userMetadata("changed"));

        assertThrows(MessageLockLostException.class, () -> receiver.completeMessage(message));
        assertThat(expect(receiver, "a").deliveryCount()).isZero();
    }

    @Test
    @Proves("LCK-8")
    void anUpdateOfATopicLeavesItsSubscriptionsLocks() {
        String topic = topic("events");
        Entity subscription = subscription(topic, "audit");
        subscription.send("a");
        var receiver = subscription.receiver();
        var message = expect(receiver, "a");
        admin().updateTopic(
                        topic,
                        admin().getTopic(topic).options().toBuilder()
                                .userMetadata("changed")
                                .build());

        receiver.completeMessage(message);
        expectCounts(subscription, 0, 0);
    }

    @OnEachKind
    @Proves("LCK-8")
    void anUpdateThatChangesNothingLeavesTheLocks(Kind kind) {
        Entity entity = create(kind, o -> o.maxDeliveryCount(3));
        entity.send("a");
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        entity.update(o -> o.maxDeliveryCount(3));

        receiver.completeMessage(message);
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("LCK-9")
    void aClosedReceiversLockRunsOnAndCounts(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send("a");
        try (var receiver = entity.receiver()) {
            expect(receiver, "a");
        }
        expectCountedRedeliveryWhenTheLockEnds(entity);
    }

    @Test
    @Proves("LCK-9")
    void aClosedClientsLockRunsOnAndCounts() {
        Entity orders = queue("orders", o -> o.lockDuration(SHORT));
        orders.send("a");
        try (ServiceBusClient other = newClient()) {
            expect(orders.through(other).receiver(), "a");
        }
        expectCountedRedeliveryWhenTheLockEnds(orders);
    }

    private void expectCountedRedeliveryWhenTheLockEnds(Entity entity) {
        Instant deadline = now().plus(SHORT);
        var receiver = entity.receiver();
        passToJustBefore(deadline);
        expectNothing(receiver);
        passTo(deadline);
        assertThat(expect(receiver, "a").deliveryCount()).isEqualTo(1);
    }
}
