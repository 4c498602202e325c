package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.ApplicationClock;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "reminders", applicationClock = ApplicationClock.REAL)
class ReminderTest {
    @Test
    void aReminderIsDueAfterADay(ServiceBusClientBuilder sdk, VirtualTime time, Pocketbus bus) {
        try (var sender = sdk.sender().queueName("reminders").buildClient()) {
            var tomorrow = OffsetDateTime.now(ZoneOffset.UTC).plusDays(1);
            sender.scheduleMessage(new ServiceBusMessage("pay for the lamp"), tomorrow);
        }

        time.advance(Duration.ofHours(23));
        assertThat(bus).queue("reminders").hasScheduledMessageCount(1);
        time.advance(Duration.ofHours(1));
        assertThat(bus).queue("reminders").hasActiveMessageCount(1);
    }
}
