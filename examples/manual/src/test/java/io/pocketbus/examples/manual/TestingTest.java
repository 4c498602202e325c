package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.test.Faults;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.PocketbusExtension;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.TestNamespace;
import io.pocketbus.test.WithQueue;
import io.pocketbus.test.WithSubscription;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The code in docs/testing.md. */
class TestingTest {
    @Nested
    @PocketbusTest(queues = "audit", tier = Tier.PREMIUM)
    @WithQueue(name = "orders", lockDuration = "PT30S", maxDeliveryCount = 3)
    @WithSubscription(topic = "paid", name = "large", filter = "total > 1000", forwardTo = "audit")
    class Annotated {
        @Test
        void aLargeOrderIsAudited(Pocketbus bus, @ForEntity("paid") ServiceBusSender paid) {
            paid.sendMessage(io.pocketbus.ServiceBusMessage.builder()
                    .body("sofa")
                    .applicationProperty("total", 1001)
                    .build());

            assertThat(bus).queue("audit").hasBodies("sofa");
        }

        @Test
        void faults(Pocketbus bus, Faults faults, ServiceBusClientBuilder sdk) {
            try (var sender = sdk.sender().queueName("orders").buildClient()) {
                faults.on("orders").loseNextSendAcknowledgements(1);
                sender.sendMessage(new ServiceBusMessage("one lamp"));

                assertThat(bus).queue("orders").hasBodies("one lamp", "one lamp");
            }
        }
    }

    @Nested
    class Registered {
        @RegisterExtension
        final PocketbusExtension pocketbus = PocketbusExtension.builder()
                .config("classpath:shop/Config.json")
                .queue("carts", QueueOptions.builder().requiresSession(true).build())
                .build();

        @Test
        void theQueueIsThere() {
            assertThat(pocketbus.bus()).queue("carts").isEmpty();
        }
    }

    @Nested
    @PocketbusTest(shared = "shop", queues = "orders")
    class ShopTest {
        @Test
        void theApplicationAndTheTestsShareAnEndpoint(AmqpEndpoint endpoint) {
            TestNamespace shop = TestNamespace.sharedBy(ShopTest.class);
            String connectionString = shop.amqpConnectionString();

            assertThat(connectionString).isEqualTo(endpoint.connectionString());
        }
    }
}
