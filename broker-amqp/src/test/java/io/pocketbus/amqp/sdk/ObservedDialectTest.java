package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

/** What the live service is seen to do, through the SDK. */
class ObservedDialectTest extends SdkFixture {
    @Override
    Pocketbus.Builder configure(Pocketbus.Builder builder) {
        return builder.dialect(Dialect.OBSERVED);
    }

    @Test
    void aReceiverOnATopicsNamePeeksItsScheduledMessagesAndReceivesNothing() {
        admin.createTopic("events");
        sender("events")
                .scheduleMessage(
                        new ServiceBusMessage("later"), START.plusSeconds(60).atOffset(ZoneOffset.UTC));
        var receiver = receiver("events");

        assertThat(bodies(receiver.peekMessages(5))).containsExactly("later");
        assertFails(ServiceBusFailureReason.MESSAGING_ENTITY_NOT_FOUND, () -> receive(receiver));
    }
}
