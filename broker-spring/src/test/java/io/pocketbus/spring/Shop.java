package io.pocketbus.spring;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.spring.cloud.resourcemanager.implementation.provisioning.ServiceBusProvisioner;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusErrorHandler;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import com.azure.spring.cloud.stream.binder.servicebus.config.ServiceBusProcessorFactoryCustomizer;
import com.azure.spring.messaging.implementation.annotation.EnableAzureMessaging;
import com.azure.spring.messaging.servicebus.core.ServiceBusTemplate;
import com.azure.spring.messaging.servicebus.implementation.core.annotation.ServiceBusListener;
import java.time.Clock;
import java.time.ZoneId;
import java.util.function.Consumer;
import java.util.function.Function;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.messaging.support.MessageBuilder;

/** One application that uses Service Bus in each of Spring's ways, so that the build starts few contexts. */
@SpringBootConfiguration
@EnableAutoConfiguration
@EnableAzureMessaging
@Import({Production.Credentials.class, Shop.Clerk.class, Shop.Desks.class})
class Shop {
    @Bean
    Clock clock() {
        return Clock.system(ZoneId.of("Asia/Kolkata"));
    }

    @Bean
    ServiceBusRecordMessageListener orders(Clerk clerk, ServiceBusSenderClient shipments) {
        return order -> shipments.sendMessage(
                new ServiceBusMessage(clerk.handle(order.getMessage().getBody().toString())));
    }

    @Bean
    ServiceBusErrorHandler errors() {
        return error -> {};
    }

    @Bean
    Function<String, String> invoice(Clerk clerk) {
        return clerk::handle;
    }

    /** With this bean, a binder no longer looks for the customizers of builders. */
    @Bean
    ServiceBusProcessorFactoryCustomizer binderCustomizer() {
        return factory -> {};
    }

    /** Stands for the one that creates a binder's entities in Azure. */
    @Bean
    ServiceBusProvisioner provisioner() {
        return Mockito.mock(ServiceBusProvisioner.class, call -> {
            throw new IllegalStateException("An entity was to be created in production.");
        });
    }

    @Bean
    Audit audit(@Value("${shop.audit}") String connectionString) {
        return new Audit(new ServiceBusClientBuilder()
                .connectionString(connectionString)
                .sender()
                .queueName("audit")
                .buildClient());
    }

    record Audit(ServiceBusSenderClient sender) implements AutoCloseable {
        @Override
        public void close() {
            sender.close();
        }
    }

    /** Does the work of every listener, in the way that a test chooses. */
    static class Clerk {
        volatile Consumer<String> work = item -> {};

        String handle(String item) {
            work.accept(item);
            return item + " handled";
        }
    }

    static class Desks {
        private final Clerk clerk;
        private final ServiceBusTemplate template;
        private final JmsTemplate jms;

        Desks(Clerk clerk, ServiceBusTemplate template, JmsTemplate jms) {
            this.clerk = clerk;
            this.template = template;
            this.jms = jms;
        }

        @ServiceBusListener(destination = "returns")
        void onReturn(String item) {
            template.send(
                    "refunds", MessageBuilder.withPayload(clerk.handle(item)).build());
        }

        @JmsListener(destination = "questions")
        void onQuestion(String question) {
            jms.convertAndSend("answers", clerk.handle(question));
        }
    }
}
