package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.spi.EntityPath;
import org.junit.jupiter.api.Test;

class InspectorDeletionTest extends OrdersFixture {
    @Test
    void deletingTheLastScheduledMessageStartsTheIdleTime() {
        bus.admin()
                .createQueue(
                        "brief", QueueOptions.builder().autoDeleteOnIdle(HOUR).build());
        ServiceBusMessage tomorrow = ServiceBusMessage.builder()
                .scheduledEnqueueTime(START.plus(HOUR.multipliedBy(24)))
                .build();
        client.getQueueSender("brief").sendMessage(tomorrow);
        time.advance(HOUR.multipliedBy(2));

        Adapters.inspector(bus).delete(EntityPath.parse("brief"), 1);

        time.advance(HOUR.minus(MINUTE));
        assertThat(bus.admin().listQueues()).extracting(QueueProperties::name).contains("brief");
        time.advance(MINUTE);
        assertThat(bus.admin().listQueues()).extracting(QueueProperties::name).containsExactly("orders");
    }
}
