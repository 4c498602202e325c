package io.pocketbus.fuzz;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;

/** What the rule targets share: how bytes become rule text, and what must hold for any text. */
final class RuleFuzzing {
    /** A property of every type, several of them at the edge of their range. */
    static final ServiceBusMessage MESSAGE = ServiceBusMessage.builder()
            .subject("order")
            .to("billing")
            .applicationProperty("b", true)
            .applicationProperty("c", 'x')
            .applicationProperty("d", Double.MAX_VALUE)
            .applicationProperty("e", new BigDecimal("1E-2000000000"))
            .applicationProperty("f", Float.NaN)
            .applicationProperty("g", new UUID(1, 2))
            .applicationProperty("h", (short) -1)
            .applicationProperty("i", Integer.MIN_VALUE)
            .applicationProperty("j", Duration.ofSeconds(Long.MIN_VALUE))
            .applicationProperty("k", Duration.ofMinutes(90))
            .applicationProperty("l", Long.MIN_VALUE)
            .applicationProperty("m", new BigDecimal("12.50"))
            .applicationProperty("n", null)
            .applicationProperty("o", OffsetDateTime.MIN)
            .applicationProperty("q", new AmqpSymbol("s"))
            .applicationProperty("r", URI.create("urn:a"))
            .applicationProperty("s", "a%_\nb")
            .applicationProperty("t", Instant.MAX)
            .applicationProperty("u", new AmqpUnsigned(64, -1))
            .applicationProperty("v", new AmqpUnsigned(8, 0))
            .applicationProperty("y", (byte) 0)
            .build();

    private static final List<String> WORDS = List.of(
            " AND ",
            " OR ",
            " NOT ",
            " IN (",
            " LIKE ",
            " ESCAPE ",
            " IS NULL ",
            " EXISTS(",
            " NULL ",
            " TRUE ",
            " SET ",
            " REMOVE ",
            " newid() ",
            " p(",
            " user.",
            " sys.Label ",
            " sys.To ",
            " sys.SessionId ",
            " sys.TimeToLive ",
            " sys.ScheduledEnqueueTimeUtc ",
            " sys.State ",
            " sys.Size ",
            "'1.02:03:04'",
            "'2030-01-01T00:00Z'",
            "'%a_'",
            " 9223372036854775807 ",
            " 1e308 ",
            " 0.5 ",
            "é",
            "İ",
            "\u2028",
            "\uD800");

    private RuleFuzzing() {}

    /** ASCII stands for itself and each other byte for a word of the language, so that mutations reach past the parser. */
    static String text(byte[] data) {
        StringBuilder text = new StringBuilder();
        for (byte b : data) {
            text.append(b >= 0 ? String.valueOf((char) b) : WORDS.get(Math.floorMod(b, WORDS.size())));
        }
        return text.toString();
    }

    /** Evaluates a rule. Returns null if it is refused, which must be with one of the language's own errors. */
    static RuleResult evaluateOrNull(RuleFilter filter, SqlRuleAction action) {
        RuleResult result;
        try {
            result = Rules.evaluate(filter, action, MESSAGE);
        } catch (IllegalArgumentException refusal) {
            String message = String.valueOf(refusal.getMessage());
            if (message.startsWith("A SQL filter or action may have at most")
                    || (message.contains("expected")
                            && message.endsWith("^")
                            && message.lines().count() == 3)) {
                return null;
            }
            throw refusal;
        }
        check(result.toString().lines().count() == 1, "A result must print as one line: " + result);
        return result;
    }

    static void check(boolean holds, String claim) {
        if (!holds) {
            throw new AssertionError(claim);
        }
    }
}
