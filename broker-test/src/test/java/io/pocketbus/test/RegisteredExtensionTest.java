package io.pocketbus.test;

import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RegisteredExtensionTest {
    @RegisterExtension
    static final PocketbusExtension pocketbus = PocketbusExtension.builder()
            .dialect(Dialect.OBSERVED)
            .startingAt(Instant.EPOCH)
            .queue("orders", QueueOptions.builder().maxDeliveryCount(2).build())
            .subscription("events", "none", new FalseRuleFilter())
            .subscription("events", "all")
            .customize(builder -> builder.name("shop"))
            .setUp(bus -> send(bus.client().getTopicSender("events"), "opened"))
            .build();

    @RepeatedTest(2)
    @WithQueue(name = "extra")
    void theBuilderSetsUpEachTestsNamespace(Pocketbus bus, ServiceBusClient client) {
        assertThat(pocketbus.bus()).isSameAs(bus).hasToString("Pocketbus[shop, STANDARD, OBSERVED]");
        assertThat(pocketbus.client()).isSameAs(client);
        assertThat(pocketbus.time().now()).isEqualTo(Instant.EPOCH);
        assertThat(bus).subscription("events", "all").hasBodies("opened");
        assertThat(bus).subscription("events", "none").isEmpty();
        assertThat(bus).queue("extra").isEmpty();
    }

    @Test
    void anotherThreadFindsTheOnlyRunningTest(Pocketbus bus) {
        assertThat(CompletableFuture.supplyAsync(pocketbus::bus).join()).isSameAs(bus);
    }

    @Test
    void outsideATestThereIsNoNamespace() {
        assertThatIllegalStateException()
                .isThrownBy(PocketbusExtension.builder().build()::bus)
                .withMessageContaining("0 tests are running");
    }
}
