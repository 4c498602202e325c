package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.spring.cloud.autoconfigure.implementation.context.AzureGlobalPropertiesAutoConfiguration;
import com.azure.spring.cloud.autoconfigure.implementation.servicebus.AzureServiceBusAutoConfiguration;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusErrorHandler;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.WithQueue;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import org.junit.jupiter.api.RepeatedTest;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** The starter's session processor. Each test runs twice, since the first leaves the processor holding a session. */
@SpringBootTest(
        properties = {
            "spring.main.banner-mode=off",
            "spring.cloud.azure.servicebus.entity-type=queue",
            "spring.cloud.azure.servicebus.entity-name=steps",
            "spring.cloud.azure.servicebus.processor.session-enabled=true"
        })
@AutoConfigurePocketbus
@WithQueue(name = "steps", requiresSession = true)
class SessionProcessorTest {
    @Autowired
    ServiceBusSenderClient steps;

    @RepeatedTest(2)
    void theNextSessionIsTakenAfterTheIdleTimeOut(Pocketbus bus, VirtualTime time) {
        steps.sendMessage(new ServiceBusMessage("a1").setSessionId("a"));
        steps.sendMessage(new ServiceBusMessage("b1").setSessionId("b"));
        steps.sendMessage(new ServiceBusMessage("a2").setSessionId("a"));
        assertThat(bus).queue("steps").everCompleted().hasBodies("a1", "a2");

        time.advance(Duration.ofMinutes(1));

        assertThat(bus).queue("steps").everCompleted().hasBodies("a1", "a2", "b1");
    }

    @RepeatedTest(2)
    void aStepThatIsScheduledByTheRealClockIsHandledWhenDue(Pocketbus bus, VirtualTime time) {
        steps.scheduleMessage(
                new ServiceBusMessage("later").setSessionId("c"),
                OffsetDateTime.now(ZoneOffset.UTC).plusHours(1));

        time.advance(Duration.ofMinutes(59));
        assertThat(bus).queue("steps").hasScheduledMessageCount(1);
        time.advance(Duration.ofMinutes(1));
        assertThat(bus).queue("steps").everCompleted().hasBodies("later");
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
