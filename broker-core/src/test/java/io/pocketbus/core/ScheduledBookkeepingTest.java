package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A scheduled message is seen, counted and paid for while it waits, and no longer. */
class ScheduledBookkeepingTest extends OrdersFixture {
    @Test
    void aSessionPeeksAtItsOwnScheduledMessagesUntilTheyAreCancelled() {
        ServiceBusSender steps = sessionQueue();
        long cancelled = schedule(steps, "mine");
        schedule(steps, "other");
        long kept = schedule(steps, "mine");
        var holder = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("mine").build());

        steps.cancelScheduledMessage(cancelled);

        assertThat(holder.peekMessages(10))
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(kept);
    }

    @Test
    void cancellingGivesBackWhatSchedulingTookOnASessionQueueAndOnATopic() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        for (ServiceBusSender target : List.of(sessionQueue(), client.getTopicSender("events"))) {
            long before = bus.memoryUsed();

            target.cancelScheduledMessage(schedule(target, "s"));

            assertThat(bus.memoryUsed()).isEqualTo(before);
        }
    }

    @Test
    void schedulingAndPurgingAreCounted() {
        schedule(sender, "s");

        bus.purge("orders");

        assertThat(bus.count(BrokerEvent.Kind.SCHEDULED)).isEqualTo(1);
        assertThat(bus.count(BrokerEvent.Kind.PURGED)).isEqualTo(1);
    }

    private ServiceBusSender sessionQueue() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        return client.getQueueSender("steps");
    }

    private static long schedule(ServiceBusSender target, String session) {
        return target.scheduleMessage(
                ServiceBusMessage.builder().sessionId(session).build(), START.plus(HOUR));
    }
}
