package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.proof.ChildJvm;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.SubstituteLoggerFactory;

/** A message that is dropped without anybody being told leaves a line in the log. */
class WarningsTest {
    private static final String RECORDING_LOGGER = "-Dslf4j.provider=org.slf4j.helpers.SubstituteServiceProvider";

    @TempDir
    Path directory;

    @Test
    void aRuleThatFailsIsLoggedWithItsTypesOnceAMinute() throws Exception {
        assertThat(logOf(FailingRule.class))
                .hasSize(2)
                .allSatisfy(line -> assertThat(line)
                        .contains("WARN", "rule 'large'", "t/Subscriptions/s", "dropped")
                        .containsIgnoringCase("decimal")
                        .containsIgnoringCase("double"));
    }

    @Test
    void closingSaysHowManyMessagesItDropsAndNothingIfThereAreNone() throws Exception {
        assertThat(logOf(Closing.class))
                .singleElement()
                .asString()
                .contains("WARN", "[full] Closing drops 2 messages", "2 available in 'q'");
    }

    private List<String> logOf(Class<?> program) throws Exception {
        return ChildJvm.run(directory, program, RECORDING_LOGGER)
                .lines()
                .filter(line -> line.startsWith("LOG "))
                .toList();
    }

    private static void printLog() {
        for (var event : ((SubstituteLoggerFactory) LoggerFactory.getILoggerFactory()).getEventQueue()) {
            System.out.println("LOG " + event.getLevel() + " "
                    + MessageFormatter.basicArrayFormat(event.getMessage(), event.getArgumentArray()));
        }
    }

    static final class FailingRule {
        public static void main(String[] args) {
            VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
            Pocketbus bus = Pocketbus.builder().time(time).build();
            bus.admin().createTopic("t");
            bus.admin()
                    .createSubscription(
                            "t",
                            "s",
                            SubscriptionOptions.defaults(),
                            "large",
                            new SqlRuleFilter("total > 99.99"),
                            null);
            for (int second = 0; second < 90; second++) {
                bus.client()
                        .getTopicSender("t")
                        .sendMessage(ServiceBusMessage.builder()
                                .applicationProperty("total", BigDecimal.TEN)
                                .build());
                time.advance(Duration.ofSeconds(1));
            }
            bus.close();
            printLog();
        }
    }

    static final class Closing {
        public static void main(String[] args) {
            Pocketbus.create().close();
            try (Pocketbus bus = Pocketbus.builder().name("full").build()) {
                bus.admin().createQueue("q");
                bus.client().getQueueSender("q").sendMessages(Collections.nCopies(2, ServiceBusMessage.of("a")));
            }
            printLog();
        }
    }
}
