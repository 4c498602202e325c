package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The examples of docs/scheduling-and-duplicates.md. */
class SchedulingAndDuplicatesTest {
    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private final Pocketbus bus = Pocketbus.builder().time(time).build();
    private final ServiceBusAdministrationClient admin = bus.admin();

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void onlyTheMessageThatWasNotCancelledArrives() {
        admin.createQueue("mail");
        ServiceBusSender sender = bus.client().getQueueSender("mail");
        var reminder = ServiceBusMessage.of("reminder");
        var followUp = ServiceBusMessage.of("follow-up");

        Instant due = time.now().plus(Duration.ofHours(1));
        List<Long> numbers = sender.scheduleMessages(List.of(reminder, followUp), due);
        sender.cancelScheduledMessages(List.of(numbers.get(1)));
        time.advance(Duration.ofHours(1)); // the reminder is now in the queue

        assertThat(bus.client().getQueueReceiver("mail").receiveMessages(2, Duration.ZERO))
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .containsExactly("reminder");
    }

    @Test
    void aRepeatedSendIsDropped() {
        ServiceBusSender sender = bus.client().getQueueSender("payments");

        var options = QueueOptions.builder().requiresDuplicateDetection(true).build();
        admin.createQueue("payments", options);
        var payment = ServiceBusMessage.builder().messageId("order-7/payment").build();
        sender.sendMessage(payment);
        sender.sendMessage(payment); // succeeds, and is dropped

        assertThat(admin.getQueueRuntimeProperties("payments").activeMessageCount())
                .isEqualTo(1);
    }
}
