package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Defaults, ranges, updates, size and status. */
class EntitySettingsTest extends Behaviour {
    @OnEachKind
    @Proves("ENT-6")
    void aLockLastsOneMinuteByDefaultAndAtMostFive(Kind kind) {
        Entity entity = create(kind);
        assertThat(entity.options().lockDuration()).isEqualTo(Duration.ofMinutes(1));

        entity.update(o -> o.lockDuration(Duration.ofMinutes(5)));
        assertThat(entity.options().lockDuration()).isEqualTo(Duration.ofMinutes(5));
        assertRefused(entity, o -> o.lockDuration(Duration.ofMinutes(5).plusMillis(1)));
        assertRefused(entity, o -> o.lockDuration(Duration.ZERO));
    }

    @OnEachKind
    @Proves({"ENT-7", "ENT-11"})
    void theDeliveryLimitIsTenByDefaultAndAtLeastOne(Kind kind) {
        Entity entity = create(kind);
        assertThat(entity.options().maxDeliveryCount()).isEqualTo(10);

        entity.update(o -> o.maxDeliveryCount(1));
        assertThat(entity.options().maxDeliveryCount()).isEqualTo(1);
        assertRefused(entity, o -> o.maxDeliveryCount(0));
    }

    @OnEachKind
    @Proves("ENT-8")
    void theDefaultTimeToLiveIsUnlimitedAndAtLeastOneSecond(Kind kind) {
        Entity entity = create(kind);
        assertThat(entity.options().defaultMessageTimeToLive()).isEqualTo(Duration.parse("P10675199DT2H48M5.4775807S"));

        entity.update(o -> o.defaultMessageTimeToLive(Duration.ofSeconds(1)));
        assertThat(entity.options().defaultMessageTimeToLive()).isEqualTo(Duration.ofSeconds(1));
        assertRefused(entity, o -> o.defaultMessageTimeToLive(Duration.ofMillis(999)));
    }

    @Test
    @Proves("ENT-9")
    void aNewQueueIsActiveWithItsFeaturesOff() {
        QueueOptions options = admin().getQueue(queue("orders").name()).options();
        assertThat(options.status()).isEqualTo(EntityStatus.ACTIVE);
        assertThat(options.requiresSession()).isFalse();
        assertThat(options.requiresDuplicateDetection()).isFalse();
        assertThat(options.enablePartitioning()).isFalse();
        assertThat(options.deadLetteringOnMessageExpiration()).isFalse();
    }

    @OnEachKind
    @Proves("ENT-9")
    void userMetadataHoldsAtMost1024Characters(Kind kind) {
        Entity entity = create(kind, o -> o.userMetadata("m".repeat(1024)));
        assertThat(entity.options().userMetadata()).hasSize(1024);
        assertRefused(entity, o -> o.userMetadata("m".repeat(1025)));
    }

    @OnEachKind
    @Proves({"ENT-10", "ENT-11"})
    void anUpdateCannotTurnSessionsOn(Kind kind) {
        assertRefused(create(kind), o -> o.maxDeliveryCount(3).requiresSession(true));
    }

    @Test
    @Proves("ENT-10")
    void anUpdateCannotChangeDuplicateDetectionOrPartitioning() {
        String queue = queue("orders").name();
        String topic = topic("events", o -> o.requiresDuplicateDetection(true));
        var detecting = QueueOptions.builder().requiresDuplicateDetection(true).build();
        var partitioned = QueueOptions.builder().enablePartitioning(true).build();

        assertThrows(IllegalArgumentException.class, () -> admin().updateQueue(queue, detecting));
        assertThrows(IllegalArgumentException.class, () -> admin().updateQueue(queue, partitioned));
        assertThrows(IllegalArgumentException.class, () -> admin().updateTopic(topic, TopicOptions.defaults()));
    }

    @OnEachKind
    @Proves("ENT-10")
    void anUpdateKeepsTheMessagesAndAppliesToLaterDeliveries(Kind kind) {
        Entity entity = create(kind);
        entity.send("a");
        entity.update(o -> o.lockDuration(SHORT).maxDeliveryCount(1));

        var receiver = entity.receiver();
        var message = expect(receiver, "a");
        assertLockedFor(message.lockedUntil(), SHORT);
        receiver.abandonMessage(message);
        expectCounts(entity, 0, 1);
    }

    @OnEachKind
    @Proves("ENT-12")
    void aFullEntityRefusesSendsUntilItsMessagesAndDeadLettersAreConsumed(Kind kind) {
        needsInProcess("sends a gigabyte");
        Entity entity = create(kind);
        ServiceBusMessage large = ServiceBusMessage.of(new byte[262_000]);
        assertThrows(ServiceBusQuotaExceededException.class, () -> {
            for (int i = 0; i < 5000; i++) {
                entity.sender().sendMessage(large);
            }
        });
        assertThat(entity.counts().active()).as("quarters of a megabyte").isBetween(4080L, 4100L);

        var receiver = entity.receiver();
        receive(receiver, 2).forEach(receiver::deadLetterMessage);
        assertThrows(
                ServiceBusQuotaExceededException.class, () -> entity.sender().sendMessage(large));

        receive(
                entity.receiver(ReceiverOptions.builder()
                        .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                        .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)),
                2);
        entity.sender().sendMessage(large);
    }

    @Test
    @Proves("ENT-13")
    void aSendDisabledQueueCanStillBeRead() {
        Entity orders = queue("orders");
        orders.send("kept");
        orders.update(o -> o.status(EntityStatus.SEND_DISABLED));
        assertDisabled(() -> orders.send("refused"));
        expect(orders.receiver(), "kept");
    }

    @Test
    @Proves("ENT-13")
    void aReceiveDisabledQueueStillTakesMessages() {
        Entity orders = queue("orders", o -> o.status(EntityStatus.RECEIVE_DISABLED));
        orders.send("a");
        assertDisabled(() -> tryToReceive(orders.receiver()));

        orders.update(o -> o.status(EntityStatus.ACTIVE));
        expect(orders.receiver(), "a");
    }

    @Test
    @Proves("ENT-13")
    void aDisabledQueueRefusesBothAndKeepsItsMessages() {
        Entity orders = queue("orders");
        orders.send("kept");
        orders.update(o -> o.status(EntityStatus.DISABLED));
        assertDisabled(() -> orders.send("refused"));
        assertDisabled(() -> tryToReceive(orders.receiver()));

        orders.update(o -> o.status(EntityStatus.ACTIVE));
        expectCounts(orders, 1, 0);
        expect(orders.receiver(), "kept");
    }

    @Test
    @Proves("ENT-13")
    void disablingReceivesFailsAReceiverThatWaits() {
        Entity orders = queue("orders");
        var waiting = listen(orders.receiver());
        orders.update(o -> o.status(EntityStatus.RECEIVE_DISABLED));
        orders.send("a");
        assertDisabled(() -> outcome(waiting));
    }

    @ParameterizedTest
    @EnumSource(names = {"DISABLED", "SEND_DISABLED"})
    @Proves("ENT-14")
    void aDisabledTopicRefusesSendsWhileItsSubscriptionsCanBeRead(EntityStatus status) {
        Entity audit = subscription(topic("events"), "audit");
        audit.send("kept");
        admin().updateTopic(audit.name(), TopicOptions.builder().status(status).build());
        assertDisabled(() -> audit.send("refused"));
        expect(audit.receiver(), "kept");
    }

    @ParameterizedTest
    @EnumSource(names = {"DISABLED", "RECEIVE_DISABLED"})
    @Proves("ENT-15")
    void aDisabledSubscriptionRefusesReceivesButCollectsCopies(EntityStatus status) {
        Entity audit = subscription(topic("events"), "audit", o -> o.status(status));
        audit.send("a");
        assertDisabled(() -> tryToReceive(audit.receiver()));

        audit.update(o -> o.status(EntityStatus.ACTIVE));
        expect(audit.receiver(), "a");
    }

    @Test
    @Proves({"ENT-14", "ENT-15"})
    void aStatusForTheWrongDirectionIsRefused() {
        assertThrows(
                IllegalArgumentException.class, () -> topic("events", o -> o.status(EntityStatus.RECEIVE_DISABLED)));
        assertRefused(create(Kind.SUBSCRIPTION), o -> o.status(EntityStatus.SEND_DISABLED));
    }

    private static void assertRefused(Entity entity, Consumer<ReceivableOptions.Builder<?>> change) {
        ReceivableOptions before = entity.options();
        assertThrows(IllegalArgumentException.class, () -> entity.update(change));
        assertThat(entity.options()).isEqualTo(before);
    }

    private static void assertDisabled(ThrowingCallable call) {
        assertThatThrownBy(call).isInstanceOf(MessagingEntityDisabledException.class);
    }
}
