package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.TestNamespace;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;

/** Subclasses share one running application and one namespace, which is reset between their tests. */
@SpringBootTest
@PocketbusTest(
        shared = "warehouse",
        queues = {"orders", "shipments"})
abstract class WarehouseTestBase {
    @DynamicPropertySource
    static void pointAtPocketbus(DynamicPropertyRegistry properties) {
        TestNamespace namespace = TestNamespace.sharedBy(WarehouseTestBase.class);
        properties.add("spring.cloud.azure.servicebus.connection-string", namespace::amqpConnectionString);
    }

    private static final Set<ApplicationContext> CONTEXTS = ConcurrentHashMap.newKeySet();

    /** Checks this example's own claims; your tests need nothing like it. */
    @BeforeEach
    void startsCleanOnTheSameContext(Pocketbus bus, @Autowired ApplicationContext context) {
        CONTEXTS.add(context);
        assertThat(CONTEXTS).hasSize(1);
        assertThat(bus).hasNoMessages().hasNoDeadLetters();
    }

    static ServiceBusMessage order(String item, String address) {
        return ServiceBusMessage.builder()
                .body(item)
                .applicationProperty("address", address)
                .build();
    }
}
