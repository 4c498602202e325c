package io.pocketbus.examples.manual;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import org.junit.jupiter.api.Test;

/** The example of docs/sessions.md. */
class SessionsTest {
    @Test
    void theHolderOfASessionRecordsItsLastStep() {
        try (Pocketbus bus = Pocketbus.create()) {
            ServiceBusAdministrationClient admin = bus.admin();
            ServiceBusClient client = bus.client();

            var withSessions = QueueOptions.builder().requiresSession(true).build();
            admin.createQueue("steps", withSessions);
            var pay = ServiceBusMessage.builder().body("pay").sessionId("order-7");
            client.getQueueSender("steps").sendMessage(pay.build());

            var options = ReceiverOptions.builder().nextAvailableSession().build();
            try (ServiceBusReceiver receiver = client.getQueueReceiver("steps", options)) {
                for (ServiceBusReceivedMessage step : receiver.receiveMessages(10, Duration.ZERO)) {
                    receiver.completeMessage(step);
                    receiver.session().setState(step.body());
                }
            }

            var next = client.getQueueReceiver(
                    "steps", ReceiverOptions.builder().sessionId("order-7").build());
            assertThat(next.session().getState()).asString(UTF_8).isEqualTo("pay");
        }
    }
}
