package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.PocketbusTest;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;

/** An empty application, with no clock and no auto-configuration. */
@ContextConfiguration(classes = SettingsTest.Empty.class, initializers = SettingsTest.Variables.class)
@TestPropertySource(
        properties = {
            "spring.jms.servicebus.pricing-tier=premium",
            "app.orders=" + SettingsTest.ELSEWHERE + ";EntityPath=orders",
            "app.event-hub=" + SettingsTest.ELSEWHERE
        })
@AutoConfigurePocketbus(queues = "orders", startingAt = "2020-01-01T00:00:00Z")
class SettingsTest {
    static final String ELSEWHERE = "Endpoint=sb://127.0.0.1;SharedAccessKeyName=a;SharedAccessKey=b";

    @Test
    void connectionStringsAreReplacedButForThoseOfOtherServices(
            @Autowired Environment environment, @Autowired AmqpEndpoint endpoint) {
        assertThat(environment.getProperty("app.orders")).isEqualTo(endpoint.connectionString() + ";EntityPath=orders");
        assertThat(Binder.get(environment).bind("app.bus.key", String.class).get())
                .isEqualTo(endpoint.connectionString());
        assertThat(environment.getProperty("app.event-hub")).isEqualTo(ELSEWHERE);
    }

    @Test
    void theTierFollowsTheJmsStarter(Pocketbus bus) {
        assertThat(bus.tier()).isEqualTo(Tier.PREMIUM);
    }

    @Test
    void withoutAClockBeanTheApplicationReadsTheRealClock(
            Pocketbus bus, VirtualTime time, @Value("${pocketbus.connection-string}") String connectionString) {
        try (ServiceBusSenderClient sender = new ServiceBusClientBuilder()
                .connectionString(connectionString)
                .sender()
                .queueName("orders")
                .buildClient()) {
            sender.scheduleMessage(
                    new ServiceBusMessage("later"),
                    OffsetDateTime.now(ZoneOffset.UTC).plusMinutes(5));
        }

        time.advance(Duration.ofMinutes(4));
        assertThat(bus).queue("orders").hasActiveMessageCount(0);
        time.advance(Duration.ofMinutes(1));
        assertThat(bus).queue("orders").hasActiveMessageCount(1);
    }

    @Test
    void theOtherAnnotationIsRefusedBesideIt() {
        assertThat(Fixtures.run(Both.class).values()).anyMatch(report -> report.contains("Remove @PocketbusTest."));
    }

    @Nested
    @AutoConfigurePocketbus(subscriptions = "events/audit", tier = Tier.STANDARD, dialect = Dialect.DOCUMENTED)
    class Nearer {
        @Test
        void entitiesAddUpAndTheNearestSettingDecides(Pocketbus bus) {
            assertThat(bus.admin().queueExists("orders")).isTrue();
            assertThat(bus.admin().subscriptionExists("events", "audit")).isTrue();
            assertThat(bus.tier()).isEqualTo(Tier.STANDARD);
            assertThat(bus.dialect()).isEqualTo(Dialect.DOCUMENTED);
        }
    }

    @Configuration
    static class Empty {}

    static class Variables implements ApplicationContextInitializer<ConfigurableApplicationContext> {
        @Override
        public void initialize(ConfigurableApplicationContext context) {
            context.getEnvironment()
                    .getPropertySources()
                    .addLast(new SystemEnvironmentPropertySource(
                            "test-systemEnvironment", Map.of("APP_BUS_KEY", ELSEWHERE)));
        }
    }

    @ContextConfiguration(classes = Empty.class)
    @AutoConfigurePocketbus
    @PocketbusTest
    static class Both {
        @Test
        void runs() {}
    }
}
