package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.behaviour.Proves;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CompetingReceiversTest extends OrdersFixture {
    @Test
    void receiversThatWaitAreServedInTheOrderTheyCame() {
        var first = client.getQueueReceiver("orders").receiveMessagesAsync(5, HOUR);
        var second = bus.client().getQueueReceiver("orders").receiveMessagesAsync(5, HOUR);
        var third = receiver.receiveMessagesAsync(5, HOUR);
        send("a", "b", "c");

        assertThat(Stream.of(first, second, third)
                        .map(waiting -> only(waiting.join()).bodyAsString()))
                .containsExactly("a", "b", "c");
    }

    @Test
    void aReceiverThatAsksAgainGoesToTheBackOfTheLine() {
        var eager = receiver.receiveMessagesAsync(1, HOUR);
        var patient = client.getQueueReceiver("orders").receiveMessagesAsync(1, HOUR);
        send("a");
        receiver.abandonMessage(only(eager.join()));

        assertThat(receiver.receiveMessages(1, Duration.ZERO)).isEmpty();
        assertThat(only(patient.join()).bodyAsString()).isEqualTo("a");
    }

    @Test
    void aListIsSharedAmongTheReceiversThatWait() {
        var first = receiver.receiveMessagesAsync(2, HOUR);
        var second = client.getQueueReceiver("orders").receiveMessagesAsync(2, HOUR);
        sender.sendMessages(Collections.nCopies(3, ServiceBusMessage.of("a")));

        assertThat(first.join())
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(1L, 2L);
        assertThat(only(second.join()).sequenceNumber()).isEqualTo(3);
    }

    @Test
    void aReceiverThatGaveUpLosesItsPlace() {
        var impatient = receiver.receiveMessagesAsync(1, MINUTE);
        var patient = client.getQueueReceiver("orders").receiveMessagesAsync(1, HOUR);
        time.advance(MINUTE);
        send("a");

        assertThat(impatient.join()).isEmpty();
        assertThat(only(patient.join()).deliveryCount()).isZero();
    }

    @Test
    @Proves("RCV-1")
    void fourThreadsThatCompeteGetEachMessageOnceAndInOrder() throws Exception {
        int each = 2000;
        ExecutorService threads = Executors.newFixedThreadPool(4);
        try {
            List<Future<List<Long>>> workers = Stream.generate(() -> threads.submit(() -> consume(each)))
                    .limit(4)
                    .toList();
            for (int i = 0; i < 4 * each; i++) {
                send("a");
            }

            Set<Long> numbers = new HashSet<>();
            for (var worker : workers) {
                assertThat(worker.get()).isSorted();
                numbers.addAll(worker.get());
            }
            assertThat(numbers).hasSize(4 * each);
            assertThat(counts().totalMessageCount()).isZero();
        } finally {
            threads.shutdownNow();
        }
    }

    private List<Long> consume(int count) {
        List<Long> numbers = new ArrayList<>();
        try (var own = client.getQueueReceiver("orders")) {
            while (numbers.size() < count) {
                var message = only(own.receiveMessages(1, HOUR));
                numbers.add(message.sequenceNumber());
                own.completeMessage(message);
            }
        }
        return numbers;
    }
}
