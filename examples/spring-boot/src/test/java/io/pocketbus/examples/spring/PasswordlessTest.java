package io.pocketbus.examples.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.Mockito.verifyNoInteractions;

import com.azure.core.credential.TokenCredential;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spring.AutoConfigurePocketbus;
import io.pocketbus.test.ForEntity;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.DynamicPropertyRegistry;
import org.springframework.test.context.DynamicPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** Checks Pocketbus itself: a credential, namespace and endpoint for production are overridden on Spring Boot 4 too. */
@SpringBootTest(
        properties = {
            "spring.cloud.azure.credential.token-credential-bean-name=springCloudAzureDefaultCredential",
            // The namespace and the domain join to a loopback address.
            "spring.cloud.azure.servicebus.namespace=127.0.0",
            "spring.cloud.azure.servicebus.processor.namespace=127.0.0",
            "spring.cloud.azure.servicebus.domain-name=1",
            "spring.cloud.azure.servicebus.processor.domain-name=1"
        })
@AutoConfigurePocketbus(queues = {"orders", "shipments"})
class PasswordlessTest {
    private static ServerSocketChannel production;

    @MockitoBean(name = "springCloudAzureDefaultCredential")
    TokenCredential credential;

    @DynamicPropertySource
    static void aimAtProduction(DynamicPropertyRegistry properties) throws IOException {
        production = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        production.configureBlocking(false);
        String url = "https://127.0.0.1:" + production.socket().getLocalPort();
        properties.add("spring.cloud.azure.servicebus.custom-endpoint-address", () -> url);
    }

    @AfterAll
    static void closeProduction() throws IOException {
        production.close();
    }

    @Test
    void productionIsNeverDialled(Pocketbus bus, @ForEntity("orders") ServiceBusSender orders) throws IOException {
        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("shipments").hasSize(1);
        assertThat(production.accept()).isNull();
        verifyNoInteractions(credential);
    }
}
