package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;

/** A rule from a small stock, as the engine reads it and as plain Java. The language itself has its own random test. */
record Rule(String name, Filter filter, Action action) {
    static final Rule DEFAULT = new Rule("$Default", Filter.ALL, Action.NONE);

    private static int n(ServiceBusMessage message) {
        return (Integer) message.applicationProperties().get("n");
    }

    @SuppressWarnings("ImmutableEnumChecker")
    enum Filter {
        ALL(new TrueRuleFilter(), message -> true),
        NOTHING(new FalseRuleFilter(), message -> false),
        SQL(new SqlRuleFilter("n > 1"), message -> n(message) > 1),
        CORRELATION(CorrelationRuleFilter.builder().sessionId("a").build(), message -> "a".equals(message.sessionId())),
        FAILING_ON_ZERO(new SqlRuleFilter("6 / n > 2"), message -> 6 / n(message) > 2);

        final RuleFilter real;
        final Predicate<ServiceBusMessage> model;

        Filter(RuleFilter real, Predicate<ServiceBusMessage> model) {
            this.real = real;
            this.model = model;
        }
    }

    @SuppressWarnings("ImmutableEnumChecker")
    enum Action {
        NONE(null, null),
        TAG("SET tag = 'set'", message -> message.toBuilder().applicationProperty("tag", "set")),
        SESSION(
                "SET sys.SessionId = 'b'",
                message -> message.toBuilder() // ACT-8, ACT-9
                        .sessionId(Objects.requireNonNullElse(message.sessionId(), "b"))
                        .partitionKey("b")),
        FAILING_ON_ZERO("SET m = 6 / n", message -> message.toBuilder().applicationProperty("m", 6 / n(message)));

        final SqlRuleAction real;
        final Function<ServiceBusMessage, ServiceBusMessage.Builder> model;

        Action(String sql, Function<ServiceBusMessage, ServiceBusMessage.Builder> model) {
            this.real = sql == null ? null : new SqlRuleAction(sql);
            this.model = model;
        }
    }
}
