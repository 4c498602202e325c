package io.pocketbus.clients;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusConnectionStringProperties;
import io.pocketbus.ServiceBusMessage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConnectionStringTest extends ClientsFixture {
    private static final String KEY = "SharedAccessKeyName=root;SharedAccessKey=secret==";

    @Test
    void namesIgnoreCaseAndValuesMayHoldEqualsSigns() {
        var parsed = ServiceBusConnectionStringProperties.parse(
                " endpoint=sb://localhost:5672/;" + KEY + ";ENTITYPATH=orders;UseDevelopmentEmulator=true;");
        assertThat(parsed.fullyQualifiedNamespace()).isEqualTo("localhost:5672");
        assertThat(parsed.sharedAccessKeyName()).isEqualTo("root");
        assertThat(parsed.sharedAccessKey()).isEqualTo("secret==");
        assertThat(parsed.entityPath()).isEqualTo("orders");
        assertThat(parsed.useDevelopmentEmulator()).isTrue();
        assertThat(parsed.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "secret",
                KEY,
                "Endpoint=sb://a/",
                "Endpoint=a;" + KEY,
                "Endpoint=sb://a/;SharedAccessKey=secret",
                "Endpoint=sb://a/;" + KEY + ";SharedAccessSignature=secret",
                "Endpoint=sb://a/ " + KEY,
                "Endpoint=sb://a/SharedAccessKey=secret;" + KEY
            })
    void aMalformedStringIsRefusedWithoutShowingItsKey(String text) {
        assertThatThrownBy(() -> ServiceBusClient.fromConnectionString(text))
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageNotContaining("secret")
                .hasNoCause();
    }

    @Test
    void aRemoteHostNamesTheDependencyToAdd() {
        assertThatThrownBy(() -> ServiceBusClient.fromConnectionString("Endpoint=sb://shop.invalid/;" + KEY))
                .hasMessageContaining("io.pocketbus:broker-azure")
                .hasMessageNotContaining("secret");
        assertThatThrownBy(() -> ServiceBusClient.fromCredential("shop.invalid", new Object()))
                .hasMessageContaining("io.pocketbus:broker-azure");
    }

    @Test
    void anEntityPathLimitsTheClientToThatEntity() {
        try (var limited = ServiceBusClient.fromConnectionString(bus.connectionString() + ";EntityPath=Orders")) {
            limited.getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
            assertThatThrownBy(() -> limited.getQueueReceiver("steps")).isInstanceOf(IllegalArgumentException.class);
        }
        assertThat(bodies(poll())).containsExactly("a");
    }
}
