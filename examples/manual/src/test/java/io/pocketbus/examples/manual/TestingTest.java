package io.pocketbus.examples.manual;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusExtension;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.TestNamespace;
import io.pocketbus.test.WithQueue;
import io.pocketbus.test.WithSubscription;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The code in docs/testing.md. */
class TestingTest {
    @Nested
    @PocketbusTest(queues = "orders", dialect = Dialect.OBSERVED)
    class OrdersTest {
        @Test
        void anOrderIsQueued(Pocketbus bus, @ForEntity("orders") ServiceBusSender sender) {
            sender.sendMessage(ServiceBusMessage.of("one lamp"));

            assertThat(bus).queue("orders").hasBodies("one lamp").hasDeadLetterMessageCount(0);
        }
    }

    @Nested
    @PocketbusTest(queues = "audit", tier = Tier.PREMIUM)
    @WithQueue(name = "orders", lockDuration = "PT30S", maxDeliveryCount = 3)
    @WithSubscription(topic = "paid", name = "large", filter = "total > 1000", forwardTo = "audit")
    class Annotated {
        @Test
        void aLargeOrderIsAudited(Pocketbus bus, @ForEntity("paid") ServiceBusSender paid) {
            paid.sendMessage(ServiceBusMessage.builder()
                    .body("sofa")
                    .applicationProperty("total", 1001)
                    .build());

            assertThat(bus).queue("audit").hasBodies("sofa");
        }

        @Test
        void waiting(Pocketbus bus, ServiceBusClient client) {
            client.getQueueProcessor(
                            "orders",
                            ProcessorOptions.builder()
                                    .onMessage(context -> {})
                                    .onError(context -> {})
                                    .build())
                    .start();
            client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("one lamp"));

            assertThat(bus).whenIdle().queue("orders").everCompleted().hasBodies("one lamp");
            assertThat(bus).queue("orders").eventually(queue -> queue.hasActiveMessageCount(0));
        }

        @Test
        void faults(Faults faults, @ForEntity("orders") ServiceBusSender sender) {
            faults.on("orders").failNext(1, Operation.SEND, Failure.SERVER_BUSY);

            assertThatThrownBy(() -> sender.sendMessage(ServiceBusMessage.of("one lamp")))
                    .isInstanceOf(ServiceBusServerBusyException.class);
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

    @Nested
    @PocketbusTest(queues = "orders")
    class OfficialSdk {
        @Test
        void theSdkRetriesASendWhoseAcknowledgementWasLost(Pocketbus bus, AmqpEndpoint endpoint, Faults faults) {
            var sdk = new ServiceBusClientBuilder()
                    .connectionString(endpoint.connectionString())
                    .retryOptions(new AmqpRetryOptions().setDelay(Duration.ofMillis(1)));
            try (var sender = sdk.sender().queueName("orders").buildClient()) {
                faults.loseNextSendAcknowledgements(1);
                sender.sendMessage(new com.azure.messaging.servicebus.ServiceBusMessage("one lamp"));
            }

            assertThat(bus).queue("orders").hasBodies("one lamp", "one lamp");
        }

        @Test
        void anSdkProcessorIsWaitedForAndOutlivesADroppedConnection(
                Pocketbus bus, AmqpEndpoint endpoint, Faults faults, @ForEntity("orders") ServiceBusSender sender) {
            var sdk = new ServiceBusClientBuilder()
                    .connectionString(endpoint.connectionString())
                    .retryOptions(new AmqpRetryOptions().setDelay(Duration.ofMillis(1)));
            try (var processor = sdk.processor()
                    .queueName("orders")
                    .processMessage(context -> {})
                    .processError(context -> {})
                    .buildProcessorClient()) {
                processor.start();
                sender.sendMessage(ServiceBusMessage.of("first"));
                assertThat(bus).queue("orders").everCompleted().eventually(all -> all.hasBodies("first"));

                sender.sendMessage(ServiceBusMessage.of("second"));
                assertThat(bus).whenIdle().queue("orders").everCompleted().hasBodies("first", "second");

                faults.dropConnections();
                sender.sendMessage(ServiceBusMessage.of("third"));
                assertThat(bus).queue("orders").everCompleted().eventually(all -> all.hasSize(3));
            }
        }
    }
}
