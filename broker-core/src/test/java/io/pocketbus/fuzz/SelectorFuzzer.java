package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.core.rules.sql.Selector;

/** Any text is refused as a JMS selector, or is evaluated without failing and never selects along with its negation. */
public final class SelectorFuzzer {
    private static final String NAMES =
            "b|c|d|e|f|g|h|i|l|m|n|q|s|t|u|y|absent|\"a-b\"|JMSType|JMSPriority|JMSTimestamp"
                    + "|JMSMessageID|JMSCorrelationID|JMSDeliveryMode|JMSXGroupID|JMSXGroupSeq|JMSXUserID|JMSExpiration";
    private static final String LITERALS = "0|1|-1|42L|0x2A|052|09|0x|9223372036854775807|9223372036854775808|1.|.5"
            + "|1e308|1e999|1.5f|2D|'a'|''|'it''s'|'a%_'|'\\'|TRUE|FALSE|NULL";

    private final Choices choices;

    private SelectorFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        SelectorFuzzer fuzzer = new SelectorFuzzer(data);
        String text = new String(fuzzer.choices.damaged(fuzzer.condition()), UTF_8);
        Selector selector = parseOrNull(text);
        if (selector == null) {
            Outcomes.note("refused");
            return;
        }
        boolean selects = selector.selects(RuleFuzzing.MESSAGE);
        Selector negation = parseOrNull("NOT (" + text + ")");
        check(negation == null || !(negation.selects(RuleFuzzing.MESSAGE) && selects), text + " selects both ways");
        Outcomes.note(selects ? "selects" : "does not select");
    }

    /** A refusal must be one of the language's own, and not that of a number's parser. */
    private static Selector parseOrNull(String text) {
        try {
            return new Selector(text);
        } catch (IllegalArgumentException refusal) {
            if (refusal instanceof NumberFormatException || refusal.getMessage() == null) {
                throw refusal;
            }
            return null;
        }
    }

    private String condition() {
        return switch (choices.below(9)) {
            case 0, 1 -> value() + choices.word("=|<>|<|<=|>|>=|!=") + value();
            case 2 -> value() + choices.word(" IS NULL| IS NOT NULL|");
            case 3 -> value() + choices.word(" IN (| NOT IN (") + choices.several(3, ",", this::value) + ")";
            case 4 -> value() + choices.word(" LIKE | NOT LIKE ") + value() + choices.word("| ESCAPE '\\'| ESCAPE ''");
            case 5 -> value() + choices.word(" BETWEEN | NOT BETWEEN ") + value() + " AND " + value();
            case 6 -> "NOT " + condition();
            case 7 -> "(" + condition() + ")";
            default -> condition() + choices.word(" AND | OR ") + condition();
        };
    }

    private String value() {
        return switch (choices.below(8)) {
            case 0, 1, 2 -> choices.word(NAMES);
            case 3, 4, 5 -> choices.word(LITERALS);
            case 6 -> choices.word("-(|+(|(") + value() + ")";
            default -> value() + choices.word("+|-|*|/|%") + value();
        };
    }
}
