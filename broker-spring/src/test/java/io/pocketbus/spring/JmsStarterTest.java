package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.spring.cloud.autoconfigure.implementation.context.AzureGlobalPropertiesAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.jms.ServiceBusJmsAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.jms.AzureServiceBusJmsConnectionFactoryCustomizer;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.time.Duration;
import java.util.Locale;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.jms.JmsAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.jms.JmsSecurityException;
import org.springframework.jms.annotation.JmsListener;
import org.springframework.jms.config.DefaultJmsListenerContainerFactory;
import org.springframework.jms.connection.JmsTransactionManager;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.messaging.handler.annotation.SendTo;

/** Spring Cloud Azure's JMS starter with its defaults, on both tiers. No test polls. */
class JmsStarterTest {
    private static final String CLIENT_ID = "spring.jms.servicebus.topic-client-id=shop";
    private static final String QUIET = "spring.main.banner-mode=off";

    @Nested
    @SpringBootTest(
            classes = Application.class,
            properties = {QUIET, CLIENT_ID, "spring.jms.servicebus.pricing-tier=standard"})
    @AutoConfigurePocketbus(
            queues = {"orders", "shipments", "returns", "refunds"},
            topics = "events",
            subscriptions = "events/audit")
    class OnStandard extends OnEitherTier {}

    @Nested
    @SpringBootTest(
            classes = Application.class,
            properties = {QUIET, CLIENT_ID, "spring.jms.servicebus.pricing-tier=premium"})
    @AutoConfigurePocketbus(queues = {"returns", "refunds"})
    class OnPremium extends OnEitherTier {
        @Test
        void aRequestIsAnsweredThroughATemporaryQueue() throws JMSException {
            Message reply = jms.sendAndReceive("orders", session -> session.createTextMessage("lamp"));

            assertThat(reply.getBody(String.class)).isEqualTo("shipped lamp");
        }

        @Test
        void aDeliveryDelayFollowsVirtualTime(Pocketbus bus, VirtualTime time) {
            JmsTemplate delayed = new JmsTemplate(jms.getConnectionFactory());
            delayed.setDeliveryDelay(Duration.ofDays(1).toMillis());
            delayed.convertAndSend("orders", "lamp");

            time.advance(Duration.ofHours(23));
            assertThat(bus).queue("orders").hasScheduledMessageCount(1);
            time.advance(Duration.ofHours(1));

            assertThat(bus).queue("shipments").hasBodies("shipped lamp");
        }
    }

    @Test
    void aListenerThatItsTierRefusesFailsTheContextWithTheCause() {
        assertThat(Fixtures.run(SelectorOnStandard.class).get("starts")).contains("JMS 1.1 mode has no selectors");
    }

    @Test
    void aPremiumApplicationOnALowerTierFailsRatherThanRetries() {
        assertThat(Fixtures.run(PremiumOnBasic.class).get("starts")).contains("supported only by a Premium");
    }

    /** Without the annotation, as against a server: the starter logs in with the key of its connection string. */
    @ParameterizedTest
    @EnumSource(names = {"STANDARD", "PREMIUM"})
    void theStarterLogsInWithItsKey(Tier tier) {
        try (Pocketbus bus = Pocketbus.builder().tier(tier).build();
                AmqpEndpoint endpoint =
                        AmqpEndpoint.builder(bus).key("shop", "right").start()) {
            bus.admin().createQueue("orders");

            starter(endpoint, tier, "wrong")
                    .run(context -> assertThatThrownBy(
                                    () -> context.getBean(JmsTemplate.class).convertAndSend("orders", "desk"))
                            .isInstanceOf(JmsSecurityException.class));
            starter(endpoint, tier, "right").run(context -> {
                JmsTemplate jms = context.getBean(JmsTemplate.class);
                jms.convertAndSend("orders", "lamp");
                assertThat(jms.receiveAndConvert("orders")).isEqualTo("lamp");
            });
        }
    }

    private static ApplicationContextRunner starter(AmqpEndpoint endpoint, Tier tier, String key) {
        // Microsoft's factory drops a connection string's port.
        AzureServiceBusJmsConnectionFactoryCustomizer toThePort =
                factory -> ((JmsConnectionFactory) new DirectFieldAccessor(factory).getPropertyValue("factory"))
                        .setRemoteURI("amqp://localhost:" + endpoint.port());
        return new ApplicationContextRunner()
                .withUserConfiguration(Starter.class)
                .withBean(AzureServiceBusJmsConnectionFactoryCustomizer.class, () -> toThePort)
                .withPropertyValues(
                        "spring.jms.servicebus.pricing-tier=" + tier.name().toLowerCase(Locale.ROOT),
                        "spring.jms.servicebus.connection-string=Endpoint=sb://localhost;SharedAccessKeyName=shop;SharedAccessKey="
                                + key);
    }

    abstract static class OnEitherTier {
        @Autowired
        JmsTemplate jms;

        @Test
        void aListenersReplyIsCommittedWithItsReceive(Pocketbus bus) {
            jms.convertAndSend("orders", "lamp");

            assertThat(bus).queue("shipments").hasBodies("shipped lamp");
            assertThat(bus).queue("orders").isEmpty();
        }

        @Test
        void aListenerThatThrowsEndsInTheDeadLetterQueue(Pocketbus bus) {
            jms.convertAndSend("orders", "unicorn");

            assertThat(bus)
                    .queue("orders")
                    .deadLetterQueue()
                    .hasReasons("MaxDeliveryCountExceeded")
                    .hasBodies("unicorn");
        }

        @Test
        void aListenerWithATransactionManagerIsWaitedForBetweenItsConsumers(Pocketbus bus) {
            jms.convertAndSend("refunds", "lamp");

            assertThat(bus).queue("refunds").deadLetterQueue().hasBodies("lamp");
        }

        @Test
        void aDurableTopicListenerGetsItsMessages(Pocketbus bus) {
            JmsTemplate topics = new JmsTemplate(jms.getConnectionFactory());
            topics.setPubSubDomain(true);

            topics.convertAndSend("events", "opened");

            assertThat(bus).queue("shipments").hasBodies("heard opened");
        }

        @Test
        void aListenerRecoversFromFaults(Pocketbus bus, Faults faults) {
            faults.dropConnections();
            faults.failNext(1, Operation.COMMIT, Failure.SERVER_BUSY);

            jms.convertAndSend("orders", "lamp");

            assertThat(bus).queue("shipments").hasBodies("shipped lamp");
        }

        @Test
        void aConnectionFactoryThatOnlyAContainerFactoryHoldsIsRedirected(Pocketbus bus) {
            jms.convertAndSend("returns", "lamp");

            assertThat(bus).queue("returns").everCompleted().hasBodies("lamp");
        }
    }

    @SpringBootTest(classes = Selecting.class, properties = QUIET)
    @AutoConfigurePocketbus(queues = "orders")
    static class SelectorOnStandard {
        @Test
        void starts(Pocketbus bus) {
            assertThat(bus).hasNoMessages();
        }
    }

    @SpringBootTest(
            classes = Selecting.class,
            properties = {QUIET, "spring.jms.servicebus.pricing-tier=premium"})
    @AutoConfigurePocketbus(tier = Tier.BASIC)
    static class PremiumOnBasic {
        @Test
        void starts(Pocketbus bus) {
            assertThat(bus).hasNoMessages();
        }
    }

    @Configuration
    @ImportAutoConfiguration({
        AzureGlobalPropertiesAutoConfiguration.class,
        ServiceBusJmsAutoConfiguration.class,
        JmsAutoConfiguration.class
    })
    static class Starter {}

    @Configuration
    @Import(Starter.class)
    static class Selecting {
        @JmsListener(destination = "orders", selector = "total > 100")
        void onOrder(String item) {}
    }

    @Configuration
    @Import(Starter.class)
    static class Application {
        @JmsListener(destination = "orders")
        @SendTo("shipments")
        String onOrder(String item) {
            if (item.equals("unicorn")) {
                throw new IllegalStateException("out of stock");
            }
            return "shipped " + item;
        }

        @JmsListener(
                destination = "events",
                subscription = "audit",
                containerFactory = "topicJmsListenerContainerFactory")
        void onEvent(String event, Session session) throws JMSException {
            session.createProducer(session.createQueue("shipments")).send(session.createTextMessage("heard " + event));
        }

        @JmsListener(destination = "returns", containerFactory = "ownContainers")
        void onReturn(String item) {}

        @JmsListener(destination = "refunds", containerFactory = "managedContainers")
        void onRefund(String item) {
            throw new IllegalStateException("no refunds");
        }

        @Bean
        static DefaultJmsListenerContainerFactory managedContainers(ConnectionFactory connections) {
            DefaultJmsListenerContainerFactory containers = new DefaultJmsListenerContainerFactory();
            containers.setConnectionFactory(connections);
            containers.setTransactionManager(new JmsTransactionManager(connections));
            return containers;
        }

        /** As the starter does from version 7. The address is the endpoint's own, but its TLS is not trusted. */
        @Bean
        static DefaultJmsListenerContainerFactory ownContainers(AmqpEndpoint endpoint) {
            DefaultJmsListenerContainerFactory containers = new DefaultJmsListenerContainerFactory();
            containers.setConnectionFactory(new JmsConnectionFactory(
                    "amqps://" + endpoint.fullyQualifiedNamespace() + "?amqp.vhost=shop.servicebus.windows.net"));
            return containers;
        }
    }
}
