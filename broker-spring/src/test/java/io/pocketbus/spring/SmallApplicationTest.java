package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.messaging.servicebus.ServiceBusException;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.spring.cloud.autoconfigure.implementation.context.AzureGlobalPropertiesAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.jms.ServiceBusJmsAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.servicebus.AzureServiceBusAutoConfiguration;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusErrorHandler;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jms.JmsAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;

/** An application that names no namespace at all, and has two listeners whose queues the test leaves out. */
@SpringBootTest(
        properties = {
            "spring.main.banner-mode=off",
            "spring.cloud.azure.servicebus.entity-type=queue",
            "spring.cloud.azure.servicebus.producer.entity-name=shipments",
            "spring.cloud.azure.servicebus.processor.entity-name=undeclared",
            "spring.cloud.azure.servicebus.retry.mode=fixed",
            "spring.cloud.azure.servicebus.retry.fixed.max-retries=0",
            "spring.jms.servicebus.pool.enabled=true"
        })
@AutoConfigurePocketbus(queues = "shipments")
class SmallApplicationTest {
    @Test
    void itsOwnRetryOptionsAreKept(Faults faults, @Autowired ServiceBusSenderClient shipments) {
        faults.failNext(1, Operation.SEND, Failure.SERVER_BUSY);

        assertThatThrownBy(() -> shipments.sendMessage(new ServiceBusMessage("lamp")))
                .isInstanceOf(ServiceBusException.class);
        assertThat(faults.injected()).hasSize(1);
    }

    @Test
    void aPooledJmsConnectionFactoryIsRedirected(Pocketbus bus, @Autowired JmsTemplate jms) {
        jms.convertAndSend("shipments", "lamp");

        assertThat(bus).queue("shipments").hasSize(1);
    }

    @Configuration
    @ImportAutoConfiguration({
        AzureGlobalPropertiesAutoConfiguration.class,
        AzureServiceBusAutoConfiguration.class,
        ServiceBusJmsAutoConfiguration.class,
        JmsAutoConfiguration.class
    })
    static class Application {
        @Bean
        ServiceBusRecordMessageListener listener() {
            return message -> {};
        }

        @Bean
        ServiceBusErrorHandler errors() {
            return error -> {};
        }

        @JmsListener(destination = "also-undeclared")
        void onMessage(String text) {}
    }
}
