package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusReceivedMessage;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** When a message expires, and what becomes of it. */
class TimeToLiveTest extends Behaviour {
    private static final Duration HOUR = Duration.ofHours(1);

    @OnEachKind
    @Proves("TTL-1")
    void theExpiryTimeIsFixedAtEnqueue(Kind kind) {
        Entity entity = create(kind, o -> o.lockDuration(SHORT));
        entity.send(message("a").timeToLive(HOUR));
        var receiver = entity.receiver();
        var first = expect(receiver, "a");
        assertThat(lifetime(first)).isEqualTo(HOUR);

        pass(SHORT);
        assertThat(expect(receiver, "a").expiresAt()).isEqualTo(first.expiresAt());
    }

    @OnEachKind
    @Proves("TTL-2")
    void theEntitysDefaultIsAlsoASilentCeiling(Kind kind) {
        Entity entity = create(kind, o -> o.defaultMessageTimeToLive(HOUR));
        entity.send("unset");
        entity.send(message("longer").timeToLive(Duration.ofDays(7)));
        entity.send(message("shorter").timeToLive(Duration.ofMinutes(5)));

        var received = expectAll(entity.receiver(), "unset", "longer", "shorter");
        assertThat(received).extracting(TimeToLiveTest::lifetime).containsExactly(HOUR, HOUR, Duration.ofMinutes(5));
        assertThat(received.get(1).timeToLive()).isEqualTo(HOUR);
    }

    @ParameterizedTest
    @CsvSource({"1, 2, 3", "2, 1, 3", "3, 2, 1"})
    @Proves("TTL-3")
    void aCopyTakesTheLeastOfThreeLifetimes(int ofMessage, int ofTopic, int ofSubscription) {
        String topic = topic("events", o -> o.defaultMessageTimeToLive(Duration.ofHours(ofTopic)));
        Entity audit = subscription(topic, "audit", o -> o.defaultMessageTimeToLive(Duration.ofHours(ofSubscription)));
        audit.send(message("a").timeToLive(Duration.ofHours(ofMessage)));
        assertThat(lifetime(expect(audit.receiver(), "a"))).isEqualTo(HOUR);
    }

    @OnEachKind
    @Proves("TTL-4")
    void aMessageIsDeliveredUntilItExpiresAndNeverAfter(Kind kind) {
        Entity entity = create(kind, o -> o.defaultMessageTimeToLive(SHORT));
        Instant deadline = now().plus(SHORT);
        entity.send("in time", "too late");

        passToJustBefore(deadline);
        expect(entity.deletingReceiver(), "in time");
        passTo(deadline);
        expectNothing(entity.receiver());
    }

    @OnEachKind
    @Proves("TTL-5")
    void anExpiredMessageLingersUntilSomeoneReceives(Kind kind) {
        Entity entity = create(kind, o -> o.deadLetteringOnMessageExpiration(true));
        entity.send(message("a").timeToLive(SHORT));
        pass(SHORT);
        assertThat(bodies(entity.receiver().peekMessages(1))).containsExactly("a");
        expectNothing(entity.deadLetterReceiver());
        expectCounts(entity, 1, 0);

        expectNothing(entity.receiver());
        expectCounts(entity, 0, 1);
    }

    @Test
    @Proves({"TTL-4", "TTL-5"})
    void aReceivePurgesExpiredMessagesWhereverTheyStand() {
        Entity orders = queue("orders");
        orders.send("a");
        orders.send(message("expired").timeToLive(SHORT));
        orders.send("b");
        pass(SHORT);

        expectAll(orders.receiver(), "a", "b");
        expectCounts(orders, 2, 0);
    }

    @OnEachKind
    @Proves("TTL-6")
    void aLockedMessageCanBeCompletedAfterItsTime(Kind kind) {
        Entity entity = create(kind, o -> o.deadLetteringOnMessageExpiration(true));
        entity.send(message("a").timeToLive(SHORT));
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        pass(SHORT);
        expectNothing(receiver);

        receiver.completeMessage(message);
        expectCounts(entity, 0, 0);
    }

    @OnEachKind
    @Proves("TTL-6")
    void anAbandonExpiresItAtOnceAheadOfTheDeliveryLimit(Kind kind) {
        Entity entity =
                create(kind, o -> o.deadLetteringOnMessageExpiration(true).maxDeliveryCount(1));
        entity.send(message("a").timeToLive(SHORT));
        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        pass(SHORT);

        receiver.abandonMessage(message);
        assertThat(expect(entity.deadLetterReceiver(), "a").deadLetterReason()).isEqualTo("TTLExpiredException");
    }

    @OnEachKind
    @Proves("TTL-6")
    void theEndOfTheLockExpiresItAtOnce(Kind kind) {
        Duration lock = SHORT.multipliedBy(2);
        Entity entity =
                create(kind, o -> o.deadLetteringOnMessageExpiration(true).lockDuration(lock));
        entity.send(message("a").timeToLive(SHORT));
        expect(entity.receiver(), "a");
        Instant deadline = now().plus(lock);

        passToJustBefore(deadline);
        expectCounts(entity, 1, 0);
        passTo(deadline);
        expectCounts(entity, 0, 1);
    }

    @OnEachKind
    @Proves("TTL-7")
    void byDefaultAnExpiredMessageIsDropped(Kind kind) {
        Entity entity = create(kind);
        entity.send(message("a").timeToLive(SHORT));
        pass(SHORT);
        expectNothing(entity.receiver());
        expectCounts(entity, 0, 0);
    }

    @Test
    @Proves("TTL-10")
    void aTimeToLiveOfZeroIsRefused() {
        Entity orders = queue("orders");
        assertThrows(
                IllegalArgumentException.class, () -> orders.send(message("a").timeToLive(Duration.ZERO)));
    }

    private static Duration lifetime(ServiceBusReceivedMessage message) {
        return Duration.between(message.enqueuedTime(), message.expiresAt());
    }
}
