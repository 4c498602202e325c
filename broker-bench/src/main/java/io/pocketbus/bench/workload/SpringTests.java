package io.pocketbus.bench.workload;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.spring.cloud.autoconfigure.implementation.context.AzureGlobalPropertiesAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.servicebus.AzureServiceBusAutoConfiguration;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusErrorHandler;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.spring.AutoConfigurePocketbus;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The tests of a Spring Boot application that sends to its own listener. Its context stays cached. */
@SpringBootTest(
        properties = {
            "spring.main.banner-mode=off",
            "spring.cloud.azure.servicebus.entity-type=queue",
            "spring.cloud.azure.servicebus.entity-name=orders",
            "logging.level.root=warn"
        })
@AutoConfigurePocketbus(queues = "orders")
public final class SpringTests {
    @RepeatedTest(10)
    void sendAndReceive(Pocketbus bus, @Autowired ServiceBusSenderClient sender) {
        sender.sendMessage(new ServiceBusMessage("one lamp"));

        assertThat(bus).queue("orders").everCompleted().hasBodies("one lamp");
    }

    @Configuration
    @ImportAutoConfiguration({AzureGlobalPropertiesAutoConfiguration.class, AzureServiceBusAutoConfiguration.class})
    static class Application {
        @Bean
        ServiceBusRecordMessageListener listener() {
            return message -> {};
        }

        @Bean
        ServiceBusErrorHandler errors() {
            return error -> {};
        }
    }
}
