package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.spi.Plumbing;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a receive that waits, or no longer does, changes for its entity. */
class WaitingReceiversTest extends OrdersFixture {
    private static final Duration FIVE_MINUTES = Duration.ofMinutes(5);

    @Test
    @Proves("ENT-17")
    void aQueueIdlesFromTheMomentItsLastWaitIsCancelled() {
        bus.admin()
                .createQueue(
                        "brief",
                        QueueOptions.builder().autoDeleteOnIdle(FIVE_MINUTES).build());
        var waiting = client.getQueueReceiver("brief").receiveMessagesAsync(1, Duration.ofDays(1));
        time.advance(HOUR);
        waiting.cancel(false);

        time.advance(FIVE_MINUTES.minusNanos(1));
        assertThat(bus.admin().queueExists("brief")).isTrue();
        time.advance(Duration.ofNanos(1));
        assertThat(bus.admin().queueExists("brief")).isFalse();
    }

    @Test
    @Proves("TTL-5")
    void aWaitOnOneSessionExpiresTheOthersOnTimeAndOnlyWhileItLasts() {
        bus.admin()
                .createQueue(
                        "steps",
                        QueueOptions.builder()
                                .requiresSession(true)
                                .lockDuration(FIVE_MINUTES)
                                .build());
        ServiceBusReceiver holder = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("quiet").build());
        sendStep("before", 10);
        var waiting = holder.receiveMessagesAsync(1, HOUR);
        time.advance(Duration.ofSeconds(10));
        assertThat(bus.inspect("steps")).isEmpty();

        sendStep("during", 10);
        sendStep("later", 20);
        sendStep("last", 30);
        time.advance(Duration.ofSeconds(10));
        assertThat(bus.inspect("steps")).hasSize(2);
        time.advance(Duration.ofSeconds(10));
        assertThat(bus.inspect("steps")).hasSize(1);

        waiting.cancel(false);
        time.advance(Duration.ofSeconds(10));
        assertThat(bus.inspect("steps")).extracting(HeldMessage::expired).containsExactly(true);
    }

    @Test
    @Proves("TTL-4")
    void noneOfThousandsOfExpiredMessagesIsDelivered() {
        for (int i = 0; i < 3000; i++) {
            sender.sendMessage(ServiceBusMessage.builder().timeToLive(MINUTE).build());
        }
        send("alive");
        time.advance(MINUTE);

        assertThat(next(receiver).bodyAsString()).isEqualTo("alive");
        assertThat(bus.count(BrokerEvent.Kind.EXPIRED)).isEqualTo(3000);
    }

    @Test
    @Proves("ENT-18")
    void deletingATopicFailsItsWaitingReceiversAndFreesAllThatItHeld() {
        long empty = bus.memoryUsed();
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        var events = client.getTopicSender("events");
        events.scheduleMessages(List.of(ServiceBusMessage.of("later")), START.plus(HOUR));
        var audit = client.getSubscriptionReceiver("events", "audit");
        var waiting = audit.receiveMessagesAsync(1, HOUR);

        bus.admin().deleteTopic("events");

        assertThatThrownBy(waiting::join).hasCauseInstanceOf(MessagingEntityNotFoundException.class);
        assertThatThrownBy(() -> next(audit)).isInstanceOf(MessagingEntityNotFoundException.class);
        assertThatThrownBy(() -> events.sendMessage(ServiceBusMessage.of("x")))
                .isInstanceOf(MessagingEntityNotFoundException.class);
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    @Proves("LCK-8")
    void aDroppedConnectionLeavesAnotherClientsLocksAlone() {
        send("ours", "theirs");
        var ours = next(receiver);
        var otherReceiver = bus.client().getQueueReceiver("orders");
        var theirs = next(otherReceiver);

        Plumbing.connectionOf(client).drop();

        otherReceiver.completeMessage(theirs);
        assertThatThrownBy(() -> receiver.completeMessage(ours)).isInstanceOf(MessageLockLostException.class);
    }

    private void sendStep(String session, int seconds) {
        client.getQueueSender("steps")
                .sendMessage(ServiceBusMessage.builder()
                        .sessionId(session)
                        .timeToLive(Duration.ofSeconds(seconds))
                        .build());
    }
}
