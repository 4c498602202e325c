package io.pocketbus.azure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.BrokerEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** An open link cannot take credit back, so the service goes on sending after a receive has ended. */
class LeftoverCreditTest extends LoopbackFixture {
    @ParameterizedTest
    @EnumSource
    void aMessageThatComesAfterATimeOutGoesToAnotherReceiverUncounted(ServiceBusReceiveMode mode) {
        ServiceBusReceiver idle = receiver(mode);
        send("first");
        assertThat(idle.receiveMessages(5, PATIENCE)).hasSize(1);
        assertThat(idle.receiveMessages(5, Duration.ZERO)).isEmpty();

        send("second");
        await("the idle receiver to be sent it").atMost(PATIENCE).until(() -> bus.count(BrokerEvent.Kind.LOCKED) > 1);

        ServiceBusReceivedMessage second = receiveOne(bus.client().getQueueReceiver("orders"));
        assertThat(second.bodyAsString()).isEqualTo("second");
        assertThat(second.deliveryCount()).isZero();
    }

    @ParameterizedTest
    @EnumSource
    void receivesThatAreCancelledAtRandomMomentsLoseNothing(ServiceBusReceiveMode mode) {
        List<String> sent = IntStream.range(0, 150).mapToObj(Integer::toString).toList();
        ServiceBusReceiver receiver = receiver(mode);
        List<ServiceBusReceivedMessage> received = new ArrayList<>();
        Random random = new Random(8);
        send("first");
        receiveOne(receiver);

        for (String body : sent) {
            send(body);
            var receive = receiver.receiveMessagesAsync(1 + random.nextInt(3), PATIENCE);
            LockSupport.parkNanos(TimeUnit.MICROSECONDS.toNanos(random.nextInt(4000)));
            if (!receive.cancel(false)) {
                received.addAll(receive.join());
            }
        }
        while (received.size() < sent.size()) {
            received.add(receiveOne(receiver));
        }

        assertThat(received)
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .containsExactlyInAnyOrderElementsOf(sent);
        assertThat(received)
                .extracting(ServiceBusReceivedMessage::deliveryCount)
                .containsOnly(0);
    }

    @Test
    void aSessionKeepsItsOrderAcrossATimeOutAndAnAbandon() {
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
        var sender = bus.client().getQueueSender("steps");
        var receiver = remote.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("s").build());
        sender.sendMessage(ServiceBusMessage.builder().body("a").sessionId("s").build());
        ServiceBusReceivedMessage first = receiver.receiveMessages(5, PATIENCE).get(0);
        sender.sendMessage(ServiceBusMessage.builder().body("b").sessionId("s").build());
        await().atMost(PATIENCE).until(() -> bus.count(BrokerEvent.Kind.LOCKED) == 2);

        receiver.abandonMessage(first);

        assertThat(receiveOne(receiver).bodyAsString()).isEqualTo("a");
        ServiceBusReceivedMessage second = receiveOne(receiver);
        assertThat(second.bodyAsString()).isEqualTo("b");
        assertThat(second.deliveryCount()).isZero();
    }

    private ServiceBusReceiver receiver(ServiceBusReceiveMode mode) {
        return remote.getQueueReceiver(
                "orders", ReceiverOptions.builder().receiveMode(mode).build());
    }

    private void send(String body) {
        bus.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of(body));
    }
}
