package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class PrefetchBufferTest extends ClientsFixture {
    /** So many that searching them all on each call would take minutes. */
    @Test
    void aCrowdOfWaitingReceivesIsServedInOrder() {
        var receiver = receiver(ReceiverOptions.builder().prefetchCount(1));
        var waits = Stream.generate(() -> receiver.receiveMessagesAsync(1))
                .limit(200_000)
                .toList();
        waits.get(1).cancel(false);
        send("a", "b");

        assertThat(bodies(waits.get(0).join())).containsExactly("a");
        assertThat(bodies(waits.get(2).join())).containsExactly("b");
    }

    @Test
    void aBufferOfDeletedMessagesIsBoundedByItsSize() {
        var large = ServiceBusMessage.of(new byte[200_000]);
        var sender = client.getQueueSender("orders");
        for (int i = 0; i < 200; i++) {
            sender.sendMessage(large);
        }
        var receiver = receiver(ReceiverOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .prefetchCount(2000));

        next(receiver);
        assertThat(remaining("orders")).isBetween(120L, 160L);
        for (int i = 1; i < 200; i++) {
            assertThat(receiver.receiveMessages(1, Duration.ZERO)).hasSize(1);
        }
    }
}
