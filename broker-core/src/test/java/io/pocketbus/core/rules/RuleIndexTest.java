package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import io.pocketbus.core.rules.sql.RuleInput;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What only shows with many rules at once: the index must agree with trying each rule alone. */
class RuleIndexTest {
    private record Input(
            ServiceBusMessage message,
            long sequenceNumber,
            Instant enqueuedTime,
            Duration timeToLive,
            Instant expiresAt,
            String deadLetterSource)
            implements RuleInput {}

    private record Added(String subscription, RuleFilter filter, SqlRuleAction action, CompiledRule rule) {}

    private final RuleIndex<String> index = new RuleIndex<>();
    private final Random random = new Random(3);

    @Test
    @Proves({"ACT-1", "SQL-28"})
    void plainRulesShareOneCopyAndEachActionOrFailureHasItsOwn() {
        add("s", "first", new SqlRuleFilter("a = 1"), null);
        add("t", "all", new TrueRuleFilter(), null);
        add("s", "broken", new SqlRuleFilter("a = 'x'"), null);
        add("s", "acts", new TrueRuleFilter(), new SqlRuleAction("SET a = 2"));
        add(
                "s",
                "second",
                CorrelationRuleFilter.builder().applicationProperty("a", 1).build(),
                null);
        add("s", "trips", new SqlRuleFilter("a = 1"), new SqlRuleAction("SET a = 'x'"));

        assertThat(route(on("a", 1).message(), () -> {}))
                .containsExactly(
                        "s first", "s broken FilterException", "s acts", "s trips RuleActionException", "t all");
    }

    @Test
    void aRouteIsUndisturbedByRoutesAndChangesMadeFromItsCopies() {
        CompiledRule first = add("s", "all", new TrueRuleFilter(), null).rule();
        add("t", "all", new TrueRuleFilter(), null);
        add("u", "two", new SqlRuleFilter("a = 2"), null);
        List<String> inner = new ArrayList<>();

        List<String> outer = route(on("a", 1).message(), () -> {
            index.remove("s", first);
            inner.addAll(route(on("a", 2).message(), () -> {}));
        });

        assertThat(outer).containsExactly("s all", "t all");
        assertThat(inner).containsExactly("t all", "u two", "t all", "u two");
    }

    @Test
    void aHundredThousandCorrelationFiltersCanBeAddedAndRemoved() {
        List<Added> rules = IntStream.range(0, 100_000)
                .mapToObj(i -> add(
                        "s" + i % 2000,
                        "r" + i,
                        CorrelationRuleFilter.builder()
                                .applicationProperty("common", 0)
                                .applicationProperty("id", i)
                                .build(),
                        null))
                .toList();
        ServiceBusMessage message = on("common", 0, "id", 54_321).message();
        assertThat(route(message, () -> {})).containsExactly("s321 r54321");

        rules.forEach(added -> index.remove(added.subscription(), added.rule()));

        assertThat(route(message, () -> {})).isEmpty();
    }

    @Test
    void underRandomChangesTheIndexAgreesWithTryingEachRuleAlone() {
        List<Added> rules = new ArrayList<>();
        for (int round = 0; round < 1500; round++) {
            if (random.nextInt(120) < rules.size()) {
                Added removed = rules.remove(random.nextInt(rules.size()));
                index.remove(removed.subscription(), removed.rule());
            } else {
                SqlRuleAction action = random.nextInt(5) == 0 ? new SqlRuleAction("SET x = 1 / " + anyName()) : null;
                rules.add(add("s" + random.nextInt(20), "r" + round, anyFilter(), action));
            }
            ServiceBusMessage.Builder builder = ServiceBusMessage.builder().subject(random.nextBoolean() ? "x" : null);
            for (int i = random.nextInt(12); i > 0; i--) {
                builder.applicationProperty(anyName(), random.nextInt(8) == 0 ? "text" : random.nextInt(2));
            }
            ServiceBusMessage message = builder.build();

            assertThat(route(message, () -> {})).containsExactlyInAnyOrderElementsOf(tryEach(rules, message));
        }
    }

    private static List<String> tryEach(List<Added> rules, ServiceBusMessage message) {
        List<String> copies = new ArrayList<>();
        Set<String> havePlainCopy = new HashSet<>();
        for (Added added : rules) {
            if (added.filter() instanceof CorrelationRuleFilter filter && !selects(filter, message)) {
                continue;
            }
            RuleFilter sql = added.filter() instanceof SqlRuleFilter ? added.filter() : new TrueRuleFilter();
            RuleResult result = Rules.evaluate(sql, added.action(), message);
            String copy = added.subscription() + " " + added.rule().name();
            if (result.failed()) {
                copies.add(copy + " " + result.errorReason());
            } else if (result.matched() && (added.action() != null || havePlainCopy.add(added.subscription()))) {
                copies.add(copy);
            }
        }
        return copies;
    }

    private static boolean selects(CorrelationRuleFilter filter, ServiceBusMessage message) {
        return (filter.subject() == null || filter.subject().equals(message.subject()))
                && filter.applicationProperties().entrySet().stream()
                        .allMatch(wanted -> wanted.getValue()
                                .equals(message.applicationProperties().get(wanted.getKey())));
    }

    private RuleFilter anyFilter() {
        int kind = random.nextInt(10);
        if (kind < 3) {
            return kind == 0 ? new TrueRuleFilter() : new SqlRuleFilter(anyName() + " > 0 OR " + anyName() + " = 0");
        }
        CorrelationRuleFilter.Builder filter = CorrelationRuleFilter.builder();
        int properties = random.nextInt(3);
        for (int i = 0; i < properties; i++) {
            filter.applicationProperty(anyName(), random.nextInt(2));
        }
        return filter.subject(properties == 0 || kind == 3 ? "x" : null).build();
    }

    private String anyName() {
        return (random.nextBoolean() ? "k" : "K") + random.nextInt(14);
    }

    private Added add(String subscription, String name, RuleFilter filter, SqlRuleAction action) {
        Added added = new Added(subscription, filter, action, CompiledRule.compile(name, filter, action));
        index.add(subscription, added.rule());
        return added;
    }

    private List<String> route(ServiceBusMessage message, Runnable onDelivery) {
        List<String> copies = new ArrayList<>();
        index.route(
                new Input(message, 1, Instant.EPOCH, Duration.ofSeconds(1), Instant.ofEpochSecond(1), null),
                new Copies<>() {
                    @Override
                    public void deliver(String subscription, ServiceBusMessage copy, CompiledRule rule) {
                        copies.add(subscription + " " + rule.name());
                        onDelivery.run();
                    }

                    @Override
                    public void fail(
                            String subscription,
                            ServiceBusMessage copy,
                            CompiledRule rule,
                            String reason,
                            String description) {
                        copies.add(subscription + " " + rule.name() + " " + reason);
                    }
                });
        return copies;
    }
}
