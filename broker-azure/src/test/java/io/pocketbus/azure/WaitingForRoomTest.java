package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import java.time.Duration;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Azure cannot say when there is room, so a send that waits for it tries again and again. */
@Timeout(60)
class WaitingForRoomTest extends LoopbackFixture {
    private ServiceBusSender sender;

    @BeforeEach
    void fillAQueue() {
        bus.admin()
                .createQueue("jobs", QueueOptions.builder().maxMessageCount(1).build());
        sender = remote.getQueueSender("jobs");
        sender.sendMessage(ServiceBusMessage.of("first"));
    }

    @Test
    void aRefusedSendGoesThroughOnceThereIsRoom() {
        bus.addListener(event -> {
            if (event.kind() == BrokerEvent.Kind.REFUSED && bus.count(BrokerEvent.Kind.PURGED) == 0) {
                bus.purge("jobs");
            }
        });

        sender.sendMessageWhenRoom(ServiceBusMessage.of("waited"), PATIENCE);

        assertThat(bus.inspect("jobs"))
                .map(held -> held.message().bodyAsString())
                .containsExactly("waited");
    }

    @Test
    void itIsRefusedIfNoRoomComesInTime() {
        assertThatThrownBy(() -> sender.sendMessageWhenRoom(ServiceBusMessage.of("late"), Duration.ofMillis(50)))
                .isInstanceOf(ServiceBusQuotaExceededException.class);
    }
}
