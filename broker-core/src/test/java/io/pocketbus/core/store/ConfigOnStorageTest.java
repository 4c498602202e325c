package io.pocketbus.core.store;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.RuleProperties;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A {@code Config.json} that meets a directory which already holds entities. */
class ConfigOnStorageTest extends StorageFixture {
    private static final String FIRST = """
            'Queues': [{'Name': 'orders'}, {'Name': 'carts', 'RequiresSession': true}, {'Name': 'wide', 'EnablePartitioning': true}],
            'Topics': [{'Name': 'events', 'Subscriptions': [{'Name': 'audit'}]}]""";

    @TempDir
    Path folder;

    private void openWith(String entities) throws IOException {
        if (bus != null) {
            bus.close();
        }
        open(builder().config(file(entities)));
    }

    private Path file(String entities) throws IOException {
        String json = "{'UserConfig': {'Namespaces': [{" + entities + "}]}}";
        return Files.writeString(folder.resolve("Config.json"), json.replace('\'', '"'));
    }

    @Test
    void theSameFileChangesNothing() throws IOException {
        openWith(FIRST);
        send("orders", "a");
        List<String> before = Dump.of(bus);
        time.advance(Duration.ofHours(1));

        openWith(FIRST);

        assertThat(Dump.of(bus)).isEqualTo(before);
    }

    @Test
    void aChangedFileIsAppliedAndLosesNoMessage() throws IOException {
        openWith(FIRST);
        send("orders", "a");
        send("wide", "b");
        send("events", "c");

        openWith("""
                'Queues': [{'Name': 'ORDERS', 'MaxDeliveryCount': 2}, {'Name': 'carts'}, {'Name': 'new'}],
                'Topics': [{'Name': 'events', 'Subscriptions': [{'Name': 'audit', 'Rules': [{'Name': 'r', 'SqlExpression': 'n = 1'}]}]}]""");
        cutPower();

        assertThat(bus.admin().getQueue("orders").options().maxDeliveryCount()).isEqualTo(2);
        assertThat(bus.admin().getQueue("carts").options().requiresSession()).isFalse();
        assertThat(bus.admin().queueExists("new")).isTrue();
        assertThat(bus.admin().listRules("events", "audit"))
                .map(RuleProperties::name)
                .containsExactly("r");
        assertThat(List.of(bodies("orders"), bodies("wide"), bodies("events/Subscriptions/audit")))
                .containsExactly(List.of("a"), List.of("b"), List.of("c"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            'Queues': [{'Name': 'new'}, {'Name': 'orders', 'RequiresSession': true}]                | has RequiresSession false
            'Queues': [{'Name': 'carts'}]                                                           | has RequiresSession true
            'Topics': [{'Name': 'orders'}]                                                          | is a queue
            'Topics': [{'Name': 'events', 'RequiresDuplicateDetection': true}]                      | has RequiresDuplicateDetection false
            'Topics': [{'Name': 'events', 'Subscriptions': [{'Name': 'audit', 'RequiresSession': true}]}] | subscription "audit"
            'Queues': [{'Name': 'new'}, {'Name': 'no spaces'}]                                      | no spaces
            """)
    void aChangeThatWouldLoseSomethingIsRefusedAndNoneIsMade(String entities, String problem) throws IOException {
        openWith(FIRST);
        send("orders", "a");
        send("events", "b");
        try (var cart = bus.client()
                .getQueueReceiver(
                        "carts", ReceiverOptions.builder().sessionId("ada").build())) {
            cart.session().setState(new byte[1]);
        }
        List<String> before = Dump.of(bus);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> openWith(entities))
                .withMessageContaining(problem);

        assertThat(Dump.of(open())).isEqualTo(before);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            work                     | 'Queues': [{'Name': 'orders', 'ForwardTo': 'work'}, {'Name': 'work'}]
            wide                     | 'Queues': [{'Name': 'orders', 'ForwardTo': 'wide'}, {'Name': 'wide'}]
            events/Subscriptions/new | 'Queues': [{'Name': 'orders', 'ForwardTo': 'events'}], 'Topics': [{'Name': 'events', 'Subscriptions': [{'Name': 'new'}]}]
            """)
    void aNewForwardMovesTheBacklogOnlyOnceItsDestinationIsAsTheFileSays(String destination, String entities)
            throws IOException {
        openWith(FIRST);
        send("orders", "a");

        openWith(entities);

        assertThat(bodies(destination)).containsExactly("a");
    }

    @Test
    void aFileThatMeetsALimitHalfWayChangesNothing() throws IOException {
        openWith(FIRST);
        for (int i = 0; i < 12; i++) {
            send("orders", "x".repeat(100_000));
        }
        List<String> before = Dump.of(bus);
        bus.close();
        Path file = file("'Queues': [{'Name': 'orders', 'ForwardTo': 'work'}, {'Name': 'work'}]");

        assertThatExceptionOfType(ServiceBusQuotaExceededException.class)
                .isThrownBy(() -> open(builder().memoryBudget(1 << 20).config(file)))
                .withMessageContaining("memory budget");

        open();
        assertThat(bus.figures("orders").deadLettered()).isZero();
        assertThat(Dump.of(bus)).isEqualTo(before);
    }

    @Test
    void aRuleIsRenamedOnATopicThatHasAllTheFiltersItMay() throws IOException {
        String others = IntStream.range(1, 2000)
                .mapToObj(i -> "{'Name': 'r" + i + "', 'SqlExpression': 'n = 1'}")
                .collect(Collectors.joining(", "));
        String topic = "'Topics': [{'Name': 't', 'Subscriptions': [{'Name': 's', 'Rules': [%s, " + others + "]}]}]";
        openWith(topic.formatted("{'Name': 'before', 'SqlExpression': 'n = 0'}"));

        openWith(topic.formatted("{'Name': 'after', 'SqlExpression': 'n = 0'}"));

        assertThat(bus.admin().listRules("t", "s"))
                .map(RuleProperties::name)
                .hasSize(2000)
                .contains("after");
    }

    @Test
    void aBacklogDoesNotFollowAForwardThatTheFileEnds() throws IOException {
        openWith("'Queues': [{'Name': 'a'}, {'Name': 'b', 'ForwardTo': 'c'}, {'Name': 'c'}]");
        send("a", "moved");

        openWith("'Queues': [{'Name': 'a', 'ForwardTo': 'b'}, {'Name': 'b'}, {'Name': 'c'}]");

        assertThat(bodies("b")).containsExactly("moved");
    }

    @Test
    void aReplacedEntityKeepsItsAuthorizationRules() throws IOException {
        openWith(FIRST);
        var rules = List.of(new AuthorizationRule("shop", "first", "second", Set.of(AuthorizationRule.Right.SEND)));
        bus.admin().updateQueue("orders", options -> options.authorizationRules(rules));

        openWith("'Queues': [{'Name': 'orders', 'RequiresSession': true}]");

        assertThat(bus.admin().getQueue("orders").options().authorizationRules())
                .isEqualTo(rules);
    }
}
