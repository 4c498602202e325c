package io.pocketbus.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatRuntimeException;
import static org.awaitility.Awaitility.await;

import com.azure.core.credential.TokenCredential;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusProcessorClient;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClientBuilder;
import com.azure.spring.cloud.autoconfigure.implementation.context.AzureGlobalPropertiesAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.servicebus.AzureServiceBusAutoConfiguration;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.test.context.ContextConfiguration;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

/** Clients that the application aims at production by hand, where nothing can redirect them. */
class GuardTest {
    private static final Production PRODUCTION = new Production();
    private static final String REFUSAL = "would reach '127.0.0.1', which is not Pocketbus";

    @AfterAll
    static void closeProduction() throws IOException {
        PRODUCTION.close();
    }

    @ParameterizedTest
    @ValueSource(classes = {PasswordlessSender.class, StartedProcessor.class, SwallowedRefusal.class})
    void theContextFailsBeforeAnyConnection(Class<?> fixture) throws IOException {
        assertThat(Fixtures.run(fixture).get("starts")).contains("Failed to load ApplicationContext", REFUSAL);
        assertThat(PRODUCTION.wasDialled()).isFalse();
        assertThat(Production.TOKEN_REQUESTS).hasValue(0);
    }

    @Test
    void aClientThatIsMadeLaterFailsItsTestEvenIfTheRefusalIsCaught() throws IOException {
        Map<String, String> reports = Fixtures.run(LateClients.class);

        assertThat(reports.get("sender")).contains("A Service Bus client of 'late' " + REFUSAL);
        assertThat(reports.get("administration")).contains("A Service Bus administration client " + REFUSAL);
        assertThat(reports)
                .containsEntry("builderBean", Fixtures.PASSED)
                .containsEntry("administrationBean", Fixtures.PASSED);
        assertThat(PRODUCTION.wasDialled()).isFalse();
    }

    @Test
    void anotherPortOfLocalhostIsRefusedToo() throws IOException {
        String refusal = "would reach 'localhost:" + PRODUCTION.port() + "', which is not Pocketbus";

        assertThat(Fixtures.run(LocalProcessor.class).get("starts"))
                .contains("Failed to load ApplicationContext", refusal);
        assertThat(Fixtures.run(LateClients.class).get("localSender")).contains(refusal);
        assertThat(PRODUCTION.wasDialled()).isFalse();
    }

    /** Shows the danger, and that the stand-in for production notices a caller. */
    @Test
    void withoutTheAnnotationOnePropertyIsNotEnough() throws IOException {
        try (Production production = new Production();
                Pocketbus bus = Pocketbus.create();
                AmqpEndpoint endpoint = AmqpEndpoint.start(bus)) {
            new ApplicationContextRunner()
                    .withConfiguration(AutoConfigurations.of(
                            AzureGlobalPropertiesAutoConfiguration.class, AzureServiceBusAutoConfiguration.class))
                    .withUserConfiguration(Production.Credentials.class)
                    .withPropertyValues(
                            "spring.cloud.azure.credential.token-credential-bean-name=springCloudAzureDefaultCredential",
                            "spring.cloud.azure.servicebus.custom-endpoint-address=https://127.0.0.1:"
                                    + production.port(),
                            "spring.cloud.azure.servicebus.entity-type=queue",
                            "spring.cloud.azure.servicebus.producer.entity-name=orders",
                            "spring.cloud.azure.servicebus.connection-string=" + endpoint.connectionString())
                    .run(context -> {
                        Disposable send = context.getBean(ServiceBusSenderAsyncClient.class)
                                .sendMessage(new ServiceBusMessage("lamp"))
                                .onErrorComplete()
                                .subscribe();
                        await().until(production::wasDialled);
                        send.dispose();
                    });
        }
    }

    private static ServiceBusClientBuilder production() {
        return new ServiceBusClientBuilder().connectionString(PRODUCTION.connectionString());
    }

    private static ServiceBusClientBuilder productionOnLocalhost() {
        return new ServiceBusClientBuilder()
                .connectionString(PRODUCTION.connectionString().replace("127.0.0.1", "localhost"));
    }

    /** This client ignores a port, so it is given no network at all. */
    private static ServiceBusAdministrationClient productionAdministration() {
        return new ServiceBusAdministrationClientBuilder()
                .connectionString(PRODUCTION.connectionString())
                .httpClient(request -> Mono.error(new AssertionError("The request was sent.")))
                .buildClient();
    }

    @AutoConfigurePocketbus(queues = "orders")
    abstract static class Starts {
        @Test
        void starts() {}
    }

    @ContextConfiguration
    static class PasswordlessSender extends Starts {
        @Configuration
        @Import(Production.Credentials.class)
        static class Application {
            @Bean
            ServiceBusSenderClient sender(TokenCredential credential) {
                return new ServiceBusClientBuilder()
                        .credential("127.0.0.1", credential)
                        .customEndpointAddress("https://127.0.0.1:" + PRODUCTION.port())
                        .sender()
                        .queueName("orders")
                        .buildClient();
            }
        }
    }

    @ContextConfiguration
    static class StartedProcessor extends Starts {
        @Configuration
        static class Application {
            @Bean
            ServiceBusProcessorClient processor() {
                ServiceBusProcessorClient processor = production()
                        .processor()
                        .queueName("processed")
                        .processMessage(message -> {})
                        .processError(error -> {})
                        .buildProcessorClient();
                processor.start();
                return processor;
            }
        }
    }

    @ContextConfiguration
    static class LocalProcessor extends Starts {
        @Configuration
        static class Application {
            @Bean(initMethod = "start")
            ServiceBusProcessorClient processor() {
                return productionOnLocalhost()
                        .processor()
                        .queueName("orders")
                        .processMessage(message -> {})
                        .processError(error -> {})
                        .buildProcessorClient();
            }
        }
    }

    @ContextConfiguration
    static class SwallowedRefusal extends Starts {
        @Configuration
        static class Application {
            @Bean
            boolean announced() {
                try (ServiceBusSenderClient sender =
                        production().sender().queueName("announcements").buildClient()) {
                    sender.sendMessage(new ServiceBusMessage("started"));
                    return true;
                } catch (IllegalStateException e) {
                    return false;
                }
            }
        }
    }

    @ContextConfiguration
    @AutoConfigurePocketbus(queues = "orders")
    static class LateClients {
        @Configuration
        static class Application {
            @Bean
            ServiceBusClientBuilder builder() {
                return production();
            }

            @Bean
            ServiceBusAdministrationClient administration() {
                return productionAdministration();
            }
        }

        @Test
        void sender() {
            assertThatIllegalStateException()
                    .isThrownBy(() -> production().sender().queueName("late").buildClient());
        }

        @Test
        void localSender() {
            try (ServiceBusSenderClient sender =
                    productionOnLocalhost().sender().queueName("orders").buildClient()) {
                assertThatRuntimeException().isThrownBy(() -> sender.sendMessage(new ServiceBusMessage("lamp")));
            }
        }

        @Test
        void administration() {
            assertThatIllegalStateException()
                    .isThrownBy(() -> productionAdministration().deleteQueue("orders"));
        }

        @Test
        void administrationBean(@Autowired ServiceBusAdministrationClient administration, Pocketbus bus) {
            administration.createQueue("created");
            assertThat(bus.admin().queueExists("created")).isTrue();
        }

        @Test
        void builderBean(@Autowired ServiceBusClientBuilder builder, Pocketbus bus) {
            try (ServiceBusSenderClient sender =
                    builder.sender().queueName("orders").buildClient()) {
                sender.sendMessage(new ServiceBusMessage("lamp"));
            }
            assertThat(bus.inspect("orders")).hasSize(1);
        }
    }
}
