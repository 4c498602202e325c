package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Closing with credit left over. The other side is in-process, so it acts sooner than any frame can travel. */
class ClosingTest extends LoopbackFixture {
    /** A close that returns too early still wins the race now and then. */
    private static final int ROUNDS = 5;

    @Test
    void aClosedReceiverTakesNothingThatIsSentAfterwards() {
        for (int round = 0; round < ROUNDS; round++) {
            withCreditLeft(remote.getQueueReceiver("orders")).close();

            send("later");
            expectFreeAtOnce("later");
        }
    }

    @Test
    void aClosedClientTakesNothingThatIsSentAfterwards() {
        for (int round = 0; round < ROUNDS; round++) {
            try (var client = ServiceBusClient.fromConnectionString(endpoint.connectionString())) {
                withCreditLeft(client.getQueueReceiver("orders"));
            }

            send("later");
            expectFreeAtOnce("later");
        }
    }

    @Test
    void aClosedProcessorTakesNothingThatIsSentAfterwards() {
        for (int round = 0; round < ROUNDS; round++) {
            var handled = new CompletableFuture<Boolean>();
            ProcessorOptions options = ProcessorOptions.builder()
                    .maxConcurrentCalls(4)
                    .onMessage(context -> handled.complete(true))
                    .onError(context -> handled.complete(false))
                    .build();
            try (var processor = remote.getQueueProcessor("orders", options)) {
                send("first");
                processor.start();
                assertThat(handled).succeedsWithin(PATIENCE).isEqualTo(true);
            }

            send("later");
            expectFreeAtOnce("later");
        }
    }

    @ParameterizedTest
    @EnumSource
    void aMessageOnItsWayToAClosingReceiverIsNotLost(ServiceBusReceiveMode mode) {
        ReceiverOptions options = ReceiverOptions.builder().receiveMode(mode).build();
        ServiceBusReceiver receiver = withCreditLeft(remote.getQueueReceiver("orders", options));

        send("late");
        receiver.close();

        assertThat(bus.client().getQueueReceiver("orders").peekMessages(2))
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .contains("late");
    }

    @Test
    void anInterruptedThreadClosesJustAsWellAndStaysInterrupted() {
        ServiceBusReceiver receiver = withCreditLeft(remote.getQueueReceiver("orders"));

        Thread.currentThread().interrupt();
        receiver.close();

        assertThat(Thread.interrupted()).isTrue();
        send("later");
        expectFreeAtOnce("later");
    }

    @Test
    void closingDoesNotWaitOutItsFiveSecondsForAServerThatHasGone() {
        ServiceBusReceiver receiver = withCreditLeft(remote.getQueueReceiver("orders"));

        endpoint.close();

        assertThat(CompletableFuture.runAsync(receiver::close)).succeedsWithin(Duration.ofSeconds(4));
    }

    private ServiceBusReceiver withCreditLeft(ServiceBusReceiver receiver) {
        send("first");
        assertThat(receiver.receiveMessages(50, PATIENCE)).hasSize(1);
        return receiver;
    }

    private void send(String body) {
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of(body));
    }

    private void expectFreeAtOnce(String body) {
        try (var other = bus.client().getQueueReceiver("orders")) {
            assertThat(other.receiveMessages(1, Duration.ZERO)).singleElement().satisfies(message -> {
                assertThat(message.bodyAsString()).isEqualTo(body);
                assertThat(message.deliveryCount()).isZero();
                other.completeMessage(message);
            });
        }
    }
}
