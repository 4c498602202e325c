package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Messages that are set aside and fetched by number. */
class DeferralTest extends Behaviour {
    @OnEachKind
    @Proves("DEF-1")
    void aDeferredMessageComesOnlyByNumberToAnyReceiver(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        long number = sendAndDefer(entity, message("a"));
        pass(SHORT);

        var other = entity.through(newClient()).receiver();
        expectNothing(other);
        other.completeMessage(fetch(other, number));
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("DEF-2")
    void eachDeferralCountsAndTheLastDeadLetters(Kind kind) {
        Entity entity = create(kind, o -> o.maxDeliveryCount(3));
        long number = sendAndDefer(entity, message("a"));
        var receiver = entity.receiver();
        for (int count = 1; count < 3; count++) {
            var message = fetch(receiver, number);
            assertThat(message.deliveryCount()).isEqualTo(count);
            receiver.deferMessage(message);
        }

        assertNotFound(receiver, number);
        assertThat(expect(entity.deadLetterReceiver(), "a").deadLetterReason()).isEqualTo("MaxDeliveryCountExceeded");
    }

    @OnEachKind
    @Proves("DEF-3")
    void fetchingTakesALockThatCanBeRenewed(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        var receiver = entity.receiver();
        var message = fetch(receiver, sendAndDefer(entity, message("a")));
        assertThat(message.state()).isEqualTo(ServiceBusMessageState.DEFERRED);
        assertLockedFor(message.lockedUntil(), SHORT);

        Instant firstDeadline = now().plus(SHORT);
        passToJustBefore(firstDeadline);
        assertLockedFor(receiver.renewMessageLock(message), SHORT);
        passTo(firstDeadline);
        receiver.completeMessage(message);
    }

    @OnEachKind
    @Proves("DEF-4")
    void anAbandonOrLockExpiryCountsAndLeavesItDeferred(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        long number = sendAndDefer(entity, message("a"));
        var receiver = entity.receiver();

        receiver.abandonMessage(fetch(receiver, number));
        expectNothing(receiver);
        assertThat(fetch(receiver, number).deliveryCount()).isEqualTo(2);

        pass(SHORT);
        expectNothing(receiver);
        assertThat(fetch(receiver, number).deliveryCount()).isEqualTo(3);
    }

    @OnEachKind
    @Proves("DEF-5")
    void fetchingInReceiveAndDeleteModeRemovesIt(Kind kind) {
        Entity entity = create(kind);
        long number = sendAndDefer(entity, message("a"));
        assertThat(fetch(entity.deletingReceiver(), number).bodyAsString()).isEqualTo("a");
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("DEF-6")
    void anUnknownLockedOrActiveNumberIsNotFound(Kind kind) {
        Entity entity = create(kind);
        var receiver = entity.receiver();
        long locked = fetch(receiver, sendAndDefer(entity, message("locked"))).sequenceNumber();
        entity.send("active");

        assertNotFound(receiver, 99);
        assertNotFound(receiver, locked);
        assertNotFound(receiver, locked + 1);
    }

    @ParameterizedTest
    @EnumSource
    @Proves("DEF-6")
    void oneBadNumberFailsTheCallAndTakesNothing(ServiceBusReceiveMode mode) {
        Entity orders = queue("orders");
        long first = sendAndDefer(orders, message("a"));
        long second = sendAndDefer(orders, message("b"));
        var receiver = orders.receiver(ReceiverOptions.builder().receiveMode(mode));

        assertThrows(
                MessageNotFoundException.class, () -> receiver.receiveDeferredMessages(List.of(first, 99L, second)));
        assertThat(bodies(receiver.receiveDeferredMessages(List.of(first, second))))
                .containsExactly("a", "b");
    }

    @Test
    @Proves("DEF-7")
    void noNumbersGiveNoMessages() {
        Entity orders = queue("orders");
        sendAndDefer(orders, message("a"));
        assertThat(orders.receiver().receiveDeferredMessages(List.of())).isEmpty();
    }

    @OnEachKind
    @Proves("DEF-8")
    void aDeferredMessageExpiresOnlyWhenItIsAskedFor(Kind kind) {
        Entity entity = create(kind, o -> o.deadLetteringOnMessageExpiration(true));
        long number = sendAndDefer(entity, message("a").timeToLive(SHORT));
        pass(SHORT);
        var receiver = entity.receiver();
        expectNothing(receiver);
        expectCounts(entity, 1, 0);

        assertNotFound(receiver, number);
        expectCounts(entity, 0, 1);
        assertThat(expect(entity.deadLetterReceiver(), "a").deadLetterReason()).isEqualTo("TTLExpiredException");
    }

    private long sendAndDefer(Entity entity, ServiceBusMessage.Builder content) {
        entity.send(content);
        try (var receiver = entity.receiver()) {
            var message = receive(receiver, 1).get(0);
            receiver.deferMessage(message);
            return message.sequenceNumber();
        }
    }

    private static ServiceBusReceivedMessage fetch(ServiceBusReceiver receiver, long number) {
        return receiver.receiveDeferredMessages(List.of(number)).get(0);
    }

    private static void assertNotFound(ServiceBusReceiver receiver, long number) {
        assertThrows(MessageNotFoundException.class, () -> fetch(receiver, number));
    }
}
