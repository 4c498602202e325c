package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.assertFilterRefused;
import static io.pocketbus.core.rules.Trial.assertFiltersRefused;
import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("One test changes the default locale.")
class SqlEvaluationTest {
    private static final Instant NOON = Instant.parse("2030-01-01T12:00:00Z");
    private static final String ID = "0f8fad5b-d9cb-469f-a165-70867728950e";

    @Test
    @Proves("SQL-11")
    void systemPropertiesHaveTheirOwnNames() {
        Trial.of(ServiceBusMessage.builder()
                        .body("12345678")
                        .messageId("m")
                        .correlationId("c")
                        .subject("l")
                        .to("t")
                        .replyTo("r")
                        .contentType("ct")
                        .sessionId("s")
                        .replyToSessionId("rs")
                        .timeToLive(Duration.ofHours(1))
                        .partitionKey("p"))
                .assertTrue("sys.MessageId = 'm'", "sys.CorrelationId = 'c'", "sys.Label = 'l'", "sys.To = 't'")
                .assertTrue("sys.ReplyTo = 'r'", "sys.ContentType = 'ct'", "sys.SessionId = 's'")
                .assertTrue("sys.ReplyToSessionId = 'rs'", "sys.PartitionKey = 'p'", "sys.Size > 8")
                .assertTrue("sys.ViaPartitionKey IS NULL", "sys.DeadLetterSource IS NULL", "sys.DeliveryCount = 1")
                .assertTrue("sys.SequenceNumber > 0", "sys.EnqueuedSequenceNumber = sys.SequenceNumber")
                .assertTrue(
                        "sys.ExpiresAtUtc > sys.EnqueuedTimeUtc",
                        "sys.ExpiresAtUtc - sys.EnqueuedTimeUtc = sys.TimeToLive")
                .assertFalse("sys.ScheduledEnqueueTimeUtc IS NULL", "sys.LockedUntilUtc IS NULL", "sys.State IS NULL")
                .assertFalse("sys.LockToken IS NULL", "sys.ForcePersistence IS NULL")
                .assertError("sys.State = 0");
        assertFilterRefused("sys.Subject = 'l'").withMessageContaining("expected sys.Label");
        assertFiltersRefused("sys.Body = 'x'");
    }

    @Test
    void aRuleTriedAloneSeesTheExpiryThatATopicWouldShowIt() {
        ServiceBusMessage immortal = ServiceBusMessage.builder().build();
        SqlRuleFilter expiresBeforeItsTimeToLiveEnds =
                new SqlRuleFilter("sys.ExpiresAtUtc - sys.EnqueuedTimeUtc < sys.TimeToLive");
        try (Pocketbus bus = Pocketbus.create()) {
            bus.admin().createTopic("t");
            bus.admin().createSubscription("t", "s");
            bus.admin().deleteRule("t", "s", "$Default");
            bus.admin().createRule("t", "s", "r", expiresBeforeItsTimeToLiveEnds);
            bus.client().getTopicSender("t").sendMessage(immortal);

            assertThat(bus.inspect("t/Subscriptions/s"))
                    .as("no date lies past the year 9999")
                    .hasSize(1);
            assertThat(Rules.matches(expiresBeforeItsTimeToLiveEnds, immortal)).isTrue();
        }
    }

    @Test
    @Proves("SQL-12")
    void anAbsentPropertyMakesEveryOperatorUnknown() {
        on().assertUnknown("x = 1", "x <> 1", "'a' < x", "x = x", "x + 1 > 0", "-x = 1", "'a' + x = 'a'", "x / 0 = 1")
                .assertUnknown("x LIKE '%'", "x NOT LIKE 'a'", "'a' LIKE x", "'a' LIKE 'a' ESCAPE x")
                .assertUnknown("x IN (1, 'a')", "x NOT IN (1)", "1 IN (x, 2)");
    }

    @Test
    @Proves("SQL-13")
    void logicHasThreeValues() {
        on().assertTrue("x = 1 OR 1=1", "1=1 OR x = 1")
                .assertFalse("x = 1 AND 1=0", "1=0 AND x = 1")
                .assertUnknown("NOT x = 1", "x = 1 AND 1=1", "1=0 OR x = 1", "x = 1 AND x = 2", "x = 1 OR x = 2");
    }

    @Test
    @Proves("SQL-14")
    void nullIsAValueThatEqualsOnlyItself() {
        on("n", null)
                .assertTrue(
                        "NULL = NULL",
                        "n = NULL",
                        "n <> 0",
                        "sys.To <> 'x'",
                        "'a' NOT IN ('b', NULL)",
                        "n NOT LIKE '%'")
                .assertFalse("NULL <> NULL", "n = ''", "n LIKE '%'")
                .assertUnknown("absent = NULL");
    }

    @Test
    @Proves("SQL-15")
    void nullHasNoOrderAndStaysNullInArithmetic() {
        on("n", null)
                .assertFalse("n < 1", "n <= 1", "1.5 > n", "n >= n")
                .assertTrue("n + 1 = NULL", "-n = NULL", "1 / n = NULL");
    }

    @Test
    @Proves("SQL-16")
    void isNullAndExistsAreNeverUnknown() {
        on("n", null, "a", 1)
                .assertTrue("absent IS NULL", "n IS NULL", "a IS NOT NULL", "EXISTS(n)", "EXISTS(a)", "EXISTS(sys.To)")
                .assertFalse("a IS NULL", "absent IS NOT NULL", "n IS NOT NULL", "EXISTS(absent)");
    }

    @Test
    @Proves("SQL-17")
    void numbersArePromotedAsInCSharp() {
        Trial trial = on(
                "b",
                (byte) 2,
                "s",
                (short) 2,
                "i",
                2,
                "f",
                0.1f,
                "m",
                new BigDecimal("2.50"),
                "nan",
                Double.NaN,
                "u",
                new AmqpUnsigned(32, 4_000_000_000L),
                "big",
                new AmqpUnsigned(64, -1));

        trial.assertTrue(
                        "b = s",
                        "s = i",
                        "i = 2",
                        "i = 2.0",
                        "u > i",
                        "m > i",
                        "m * 2 = 5",
                        "big > u",
                        "big > 1e19",
                        "nan <> nan")
                .assertTrue("9007199254740993 > 9007199254740992", "0.0 = -0.0")
                .assertFalse("f = 0.1", "nan = nan", "nan < 1", "nan >= 1");
        assertThat(Stream.of("b + s", "i + 1", "i + 0.5", "f * i", "m + i", "u + i", "big / u", "-i")
                        .map(trial::valueOf))
                .containsExactly(
                        4,
                        3L,
                        2.5,
                        0.2f,
                        new BigDecimal("4.50"),
                        4_000_000_002L,
                        new AmqpUnsigned(64, 4_611_686_018L),
                        -2);
    }

    @Test
    @Proves("SQL-18")
    void comparingAcrossKindsIsAnError() {
        on(
                        "s",
                        "27",
                        "yes",
                        true,
                        "c",
                        'x',
                        "t",
                        NOON,
                        "d",
                        Duration.ZERO,
                        "uri",
                        URI.create("urn:a"),
                        "m",
                        BigDecimal.ONE,
                        "big",
                        new AmqpUnsigned(64, 1))
                .assertError("s = 27", "27 <> s", "yes = 1", "yes = 'true'", "c = 'x'", "t > '2030-01-01'")
                .assertError("d = '00:00:00'", "uri = 'urn:a'", "m = 1.0", "big = 1", "t = d", "s * 2 = 54", "-s = 1");
    }

    @Test
    @Proves("SQL-19")
    void stringsCompareExactlyAndOnlyNumbersAndTimesHaveAnOrder() {
        Trial trial = on(
                "t",
                NOON,
                "later",
                NOON.plusSeconds(1).atOffset(ZoneOffset.ofHours(-5)),
                "d",
                Duration.ofSeconds(1),
                "symbol",
                new AmqpSymbol("a"));

        trial.assertTrue("'a' = 'a'", "'a' != 'A'", "'a' <> 'a '", "TRUE <> FALSE", "symbol = 'a'")
                .assertTrue("t < later", "t + d = later", "later - d = t", "d + d > d", "-d < d")
                .assertError("'a' < 'b'", "'a' >= 'a'", "FALSE < TRUE", "sys.To > 'a'");
        assertThat(trial.filter("'a' < 'b'").errorDescription()).contains("use =, <>, IN or LIKE");
    }

    @Test
    @Proves("SQL-20")
    void aStringBesideAUuidIsParsed() {
        on("id", UUID.fromString(ID))
                .assertTrue("id = '" + ID + "'", "'" + ID.toUpperCase(Locale.ROOT) + "' = id", "id = '{" + ID + "}'")
                .assertTrue("id = '" + ID.replace("-", "") + "'", "id <> '" + new UUID(0, 0) + "'")
                .assertError("id = 'x'", "id = '1-1-1-1-1'", "id > '" + ID + "'", "id > id");
    }

    @Test
    @Proves("SQL-21")
    void plusWithAStringConcatenates() {
        on("d", Duration.parse("P1DT2H3M4.5S"))
                .assertTrue("'a' + 1 = 'a1'", "1 + 2 + 'a' + 1 + 2 = '3a12'", "'' + TRUE = 'True'", "'a' + NULL = 'a'")
                .assertTrue(
                        "'' + 2.0 = '2'",
                        "'' + 1e20 = '1E+20'",
                        "'' + 0.000015 = '1.5E-05'",
                        "'' + d = '1.02:03:04.5000000'");
    }

    @Test
    @Proves("SQL-21")
    void aNumberIsWrittenWithAnExponentOnlyWhenItIsVeryLargeOrVerySmall() {
        on("million", 1e6f, "more", 1e7f, "price", new BigDecimal("1E-28"))
                .assertTrue("'' + 1e14 = '100000000000000'", "'' + 1e15 = '1E+15'", "'' + 0.0001 = '0.0001'")
                .assertTrue("'' + million = '1000000'", "'' + more = '1E+07'", "'' + 1.0 / 0 = 'Infinity'")
                .assertTrue("'' + price = '0." + "0".repeat(27) + "1'");
    }

    @Test
    @Proves("SQL-22")
    void integersTruncateAndFailWhereDoublesCarryOn() {
        on("min", Long.MIN_VALUE, "i", Integer.MAX_VALUE)
                .assertTrue("-7 / 2 = -3", "-7 % 2 = -1", "7 % -2 = 1", "1.0 / 0 > 1e308", "5.5 % 2 = 1.5", "i + 1 > i")
                .assertError("1 / 0 = 1", "1 % 0 = 1", "9223372036854775807 + 1 > 0", "min - 1 < 0", "min * 2 < 0")
                .assertError("min / -1 > 0", "-min > 0", "i + i > 0");
    }

    @Test
    @Proves("SQL-23")
    void evaluationStopsOnceDecided() {
        on().assertTrue("1=1 OR 1/0=1", "3 IN (1 + 2, 'a')", "3 IN (absent, 3)")
                .assertFalse("1=0 AND 1/0=1")
                .assertError("1/0=1 OR 1=1", "1/0=1 AND 1=0", "3 IN ('a', 3)", "absent = 1 AND 1/0=1");
    }

    @Test
    @Proves("SQL-24")
    void likeMatchesTheWholeValue() {
        on("id", UUID.fromString(ID), "lines", "a\nb", "prefix", "ab", "n", 1)
                .assertTrue(
                        "'abc' LIKE 'a%'",
                        "'abc' LIKE '_b_'", "'' LIKE '%%'", "'a.[' LIKE 'a.['", "'abc' LIKE prefix + '%'")
                .assertTrue(
                        "27 LIKE '2_'",
                        "1.5 LIKE '1.5'",
                        "TRUE LIKE 'True'",
                        "id LIKE '0f8fad5b-%'",
                        "lines LIKE '%\n%'")
                .assertFalse(
                        "'abc' LIKE 'b'", "'abc' LIKE 'A%'", "'abc' LIKE 'a.c'", "'a' LIKE '[a]'", "'a' LIKE 'a%a'")
                .assertFalse("lines LIKE 'a%'", "lines LIKE '%b%'", "lines LIKE 'a_b'")
                .assertError("'1' LIKE n");
        assertFiltersRefused("a LIKE 1");
    }

    @Test
    @Proves("SQL-25")
    void anEscapeCharacterMakesTheNextOneLiteral() {
        on("mark", "!")
                .assertTrue("'5%' LIKE '5!%' ESCAPE '!'", "'!' LIKE '!!' ESCAPE mark", "'5%' LIKE '5!%' ESCAPE '!x'")
                .assertTrue("'5x' LIKE '5%' ESCAPE ''", "'a' LIKE 'a!' ESCAPE '!'", "'\\x' LIKE '\\%'")
                .assertFalse("'5x' LIKE '5!%' ESCAPE '!'", "'axb' LIKE 'a!_b' ESCAPE '!'");
    }

    @Test
    @Proves("SQL-28")
    void anEvaluationErrorIsAResultWithAzuresReason() {
        Trial trial = on("a", "red");

        RuleResult result = trial.filter("a > 5");

        assertThat(result.matched()).isFalse();
        assertThat(result.errorReason()).isEqualTo("FilterException");
        assertThat(result.errorDescription())
                .isEqualTo("Operator '>' cannot be applied to operands of type 'string' and 'long'");
        assertThat(result.copy()).isSameAs(trial.message());
        assertThatExceptionOfType(ServiceBusException.class)
                .isThrownBy(() -> Rules.matches("a > 5", trial.message()))
                .withMessageContainingAll("a > 5", "'string' and 'long'", "a is 'red'");
    }

    @Test
    void aRangeIsExactAtItsEndsAndHidesNoEarlierError() {
        on("a", 10, "big", 9_007_199_254_740_993L, "half", 10.5, "s", "x")
                .assertTrue(
                        "a >= 10 AND a <= 10",
                        "a <> 5 AND a <> 15",
                        "big > 9007199254740992",
                        "half > 10 AND half < 11")
                .assertTrue("a > 20 OR s = 'x'", "a > 5 AND big > 20", "s LIKE 'x' AND a = 10.0")
                .assertFalse("a > 10 AND a < 20", "a >= 0 AND a < 10", "a > 20 AND s > 1", "big = 9007199254740992")
                .assertError("s > 1 AND a > 20", "a > 5 AND s > 1 AND a > 20", "1 / 0 LIKE 'x' AND a > 20");
    }

    @Test
    void aPatternThatWouldBacktrackForeverIsAnswered() {
        on("a", "a".repeat(30_000))
                .assertFalse("a LIKE '" + "%a".repeat(400) + "%b'", "a LIKE '" + "%_".repeat(400) + "b%'");
    }

    @Test
    void aDecimalWithAHugeExponentIsNeverSpelledOut() {
        on("huge", new BigDecimal("1E+999999999"), "tiny", new BigDecimal("1E-999999999"), "i", 1)
                .assertTrue("huge > 1", "tiny + 1 = 1", "huge LIKE '1E+%'")
                .assertError("huge + 1 > 0")
                .assertActionsFail("SET i = huge", "SET tiny = '1E+999999999'");
    }

    @Test
    void resultsDoNotDependOnTheDefaultLocale() {
        Locale before = Locale.getDefault();
        Locale.setDefault(Locale.forLanguageTag("tr"));
        try {
            on("id", 1.5).assertTrue("ID IN (1.5) AND ID LIKE '1.5' AND EXISTS(SYS.MESSAGEID) AND NEWID() <> NULL");
        } finally {
            Locale.setDefault(before);
        }
    }

    @Test
    void anExplanationIsOneLineWithTheValuesThatWereRead() {
        assertThat(on("total", 5, "note", "a\nb")
                        .filter("total > 9\nOR note = sys.To OR Subject = 'x'")
                        .explanation())
                .isEqualTo("total > 9 OR note = sys.To OR Subject = 'x' is unknown: total is 5, note is 'a b', "
                        + "sys.To is NULL, Subject is absent (the system property is sys.Label)");
    }
}
