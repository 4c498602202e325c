package io.pocketbus.examples.manual;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The calls that docs/configuration.md describes. */
@Timeout(30)
class ConfigurationTest {
    @Test
    void aNamespaceWritesAFileThatAnotherReads(@TempDir Path folder) {
        Path file = folder.resolve("Config.json");
        try (Pocketbus bus =
                Pocketbus.builder().configResource("shop/Config.json").build()) {
            bus.admin().createQueue("refunds");
            bus.writeConfig(file);
        }

        try (Pocketbus bus = Pocketbus.builder().config(file).build()) {
            QueueOptions orders = bus.admin().getQueue("orders").options();
            assertThat(orders.maxDeliveryCount()).isEqualTo(5);
        }
    }
}
