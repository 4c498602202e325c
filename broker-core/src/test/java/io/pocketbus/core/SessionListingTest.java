package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class SessionListingTest extends OrdersFixture {
    @Test
    void sessionsAreListedByWhatTheyHoldOrByWhenTheirStateChanged() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        client.getQueueSender("steps")
                .sendMessage(ServiceBusMessage.builder().sessionId("busy").build());
        accept("empty");
        accept("old").setState(new byte[1]);
        time.advance(Duration.ofSeconds(1));
        accept("new").setState(new byte[1]);

        assertThat(client.listQueueSessions("steps")).containsExactly("busy", "new", "old");
        assertThat(client.listQueueSessions("steps", START)).containsExactly("new");
    }

    private ServiceBusSession accept(String id) {
        return client.getQueueReceiver(
                        "steps", ReceiverOptions.builder().sessionId(id).build())
                .session();
    }
}
