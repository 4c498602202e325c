package io.pocketbus.core.rules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.AmqpDetails;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlSyntaxException;
import io.pocketbus.core.MessageSelector;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MessageSelectorTest {
    private static final ServiceBusMessage MESSAGE = ServiceBusMessage.builder()
            .messageId("ID:1")
            .correlationId("c")
            .subject("order")
            .sessionId("g")
            .applicationProperty("color", "red")
            .applicationProperty("weight", 42)
            .applicationProperty("price", 1.5f)
            .applicationProperty("urgent", true)
            .applicationProperty("nothing", null)
            .applicationProperty("_a$1", 1L)
            .applicationProperty("a-b", 1)
            .applicationProperty("set", 1)
            .amqp(AmqpDetails.builder()
                    .priority(7)
                    .durable(true)
                    .creationTime(Instant.ofEpochMilli(1234))
                    .groupSequence(3L)
                    .userId(new byte[] {'u'})
                    .build())
            .build();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMSMessageID = 'ID:1' AND JMSCorrelationID = 'c' AND JMSType = 'order' AND JMSXGroupID = 'g'",
                "JMSPriority > 4 AND JMSTimestamp = 1234 AND JMSDeliveryMode = 'PERSISTENT'",
                "JMSXGroupSeq = 3 AND JMSXUserID = 'u'",
                "color in ('red', 'it''s') and not weight < 42",
                "weight * 2 - 4 = 80 AND -weight = -42 AND weight = 42.0 AND price = 1.5",
                "weight = 42L AND weight = 0x2A AND weight = 052 AND weight = 42. AND weight = .42E2 AND price = 1.5f",
                "urgent",
                "TRUE",
                "absent = 1 OR urgent",
                "nothing IS NULL AND absent IS NULL AND color IS NOT NULL",
                "_a$1 = 1 AND \"a-b\" = 1 AND set = 1"
            })
    void isTrue(String selector) {
        assertThat(outcome(selector)).isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "color = 'Red'",
                "weight = '42'",
                "weight <> '42'",
                "color > 'a'",
                "weight IN ('42')",
                "weight / 0 = 1",
                "color",
                "absent = 1 AND FALSE"
            })
    void isFalseAndNeverAFailure(String selector) {
        assertThat(outcome(selector)).isEqualTo("false");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Color = 'red'",
                "jmstype = 'order'",
                "absent",
                "nothing <> 'x'",
                "nothing = NULL",
                "nothing + 1 > 0",
                "absent NOT IN ('a')",
                "absent = 1 AND urgent"
            })
    void isUnknown(String selector) {
        assertThat(outcome(selector)).isEqualTo("unknown");
    }

    @Test
    void headersThatWereNotSetHaveTheirJmsDefaultsAndABlankSelectorSelectsAll() {
        var bare = ServiceBusMessage.of("");

        assertThat(MessageSelector.compile("JMSPriority = 4 AND JMSDeliveryMode = 'NON_PERSISTENT'"
                        + " AND JMSTimestamp = 0 AND JMSType IS NULL"))
                .accepts(bare);
        assertThat(MessageSelector.compile(" \n")).accepts(bare);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            color LIKE 'r%'            | 6  | does not support LIKE
            color NOT LIKE 'r%'        | 10 | does not support LIKE
            weight BETWEEN 1 AND 2     | 7  | does not support BETWEEN
            weight NOT BETWEEN 1 AND 2 | 11 | does not support BETWEEN
            JMSRedelivered = TRUE      | 0  | one of the headers
            sys.Label = 'a'            | 3  | the end of the selector
            EXISTS(color)              | 6  | the end of the selector
            [a-b] = 1                  | 0  | double quotes
            weight = @limit            | 9  | a constant
            weight = 09                | 9  | octal
            weight + 1                 | 10 | expected =
            """)
    void whatIsMalformedOrUnsupportedIsRefusedAtItsPlace(String selector, int offset, String cause) {
        assertThatExceptionOfType(SqlSyntaxException.class)
                .isThrownBy(() -> MessageSelector.compile(selector))
                .withMessageContaining(cause)
                .satisfies(error -> assertThat(error.position()).isEqualTo(offset));
    }

    @Test
    void lengthAndNestingAreLimited() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MessageSelector.compile("a".repeat(1025)))
                .withMessageContaining("1024");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> MessageSelector.compile("(".repeat(1000)))
                .withMessageContaining("levels of nesting");
    }

    @Test
    void anyTextIsEitherRefusedWithItsPlaceOrEvaluatedWithoutFailing() {
        List<String> words =
                List.of(("color weight urgent nothing JMSTimestamp 'a' 0 1e 0x 1.5 9223372036854775807 NULL"
                                + " TRUE = < <> + - * / % ( ) , AND OR NOT IN IS . $")
                        .split(" "));
        Random random = new Random(1);
        int accepted = 0;
        for (int round = 0; round < 20_000; round++) {
            StringBuilder text = new StringBuilder();
            random.ints(1 + random.nextInt(5), 0, words.size())
                    .forEach(word -> text.append(words.get(word)).append(' '));
            try {
                MessageSelector.compile(text.toString()).test(MESSAGE);
                accepted++;
            } catch (SqlSyntaxException refused) {
                assertThat(refused.position()).isBetween(0, text.length());
            }
        }
        assertThat(accepted).isGreaterThan(500);
    }

    /** Tells false from unknown by whether the negation selects. */
    private static String outcome(String selector) {
        if (MessageSelector.compile(selector).test(MESSAGE)) {
            return "true";
        }
        return MessageSelector.compile("NOT (" + selector + ")").test(MESSAGE) ? "false" : "unknown";
    }
}
