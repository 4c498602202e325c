package io.pocketbus.core.rules;

import static io.pocketbus.core.rules.Trial.assertActionRefused;
import static io.pocketbus.core.rules.Trial.assertActionsRefused;
import static io.pocketbus.core.rules.Trial.assertFilterRefused;
import static io.pocketbus.core.rules.Trial.assertFiltersRefused;
import static io.pocketbus.core.rules.Trial.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SqlSyntaxException;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.RuleResult;
import io.pocketbus.core.Rules;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SqlSyntaxTest {
    @Test
    @Proves("SQL-1")
    void operatorsBindAsInSqlAndGroupToTheLeft() {
        on().assertTrue("1=1 OR 1=1 AND 1=0", "NOT 1=1 OR 1=1", "2 + 3 * 4 = 14", "(2 + 3) * 4 = 20", "-2 + 3 = 1")
                .assertTrue("10 - 3 - 2 = 5", "24 / 4 / 2 = 3", "7 % 4 * 2 = 6", "2 * -3 = -6", "((1) + 1 = (2))")
                .assertFalse("(1=1 OR 1=1) AND 1=0", "NOT 1=0 AND 1=0");
    }

    @Test
    @Proves("SQL-2")
    void aValueIsNotAConditionNorAConditionAValue() {
        assertFiltersRefused("flag", "NOT flag", "TRUE", "a = 1 AND b", "(a = 1) = TRUE", "a < b < c", "-(a = 1) = 1");
        assertFiltersRefused("a + 1 IS NULL", "1 + a IS NULL", "(a) IS NULL", "EXISTS('a')", "a IS 1", "a NOT NULL");
        assertFiltersRefused("a IN ()", "a IN (1,)", "a == 1", "a BETWEEN 1 AND 2", "a = 1;", "(a = 1", "a = 1)");
    }

    @Test
    @Proves("SQL-3")
    void lineBreaksAreWhiteSpaceAndThereAreNoComments() {
        on("a", 3).assertTrue("\ta\r\n=\n3 ", "a = 2 --1");
        assertFiltersRefused("a = 3 /* three */");
    }

    @Test
    @Proves("SQL-4")
    void keywordsScopesAndNamesIgnoreCase() {
        Trial.of(ServiceBusMessage.builder().subject("x").applicationProperty("Size", 1))
                .assertTrue("sIZE iN (1) aNd nOt eXists(other)", "USER.size = 1", "SYS.LABEL = 'x'", "P('SIZE') = 1");
        assertThat(Rules.matches(new SqlRuleFilter("@LIMIT = 1", Map.of("@limit", 1)), on().message()))
                .isTrue();
    }

    @Test
    @Proves("SQL-5")
    void aPlainNameStartsWithALetterAndIsNoKeyword() {
        on("größe_2", 1, "sys", 2, "user", 3, "p", 4).assertTrue("GRÖßE_2 = 1 AND sys = 2 AND user = 3 AND p = 4");
        assertFiltersRefused("_a = 1", "1a = 1", "$a = 1", "like = 1", "user.in = 1");
    }

    @Test
    @Proves("SQL-6")
    void bracketsAndDoubleQuotesMakeAnyTextAName() {
        on("a.b", 1, "x]y", 2, "x\"y", 3, "", 4, "and", 5, "a", 9, "b", 2, "a-b", 6)
                .assertTrue("[a.b] = 1", "user.\"a.b\" = 1", "[x]]y] = 2", "\"x\"\"y\" = 3", "[] = 4", "[AND] = 5")
                .assertTrue("a-b = 7", "[a-b] = 6", "sys.[DeliveryCount] = 1")
                .assertUnknown("'text' = \"text\"");
        assertFiltersRefused("a.b = 1", "user.a.b = 1", "[a = 1", "\"a = 1");
    }

    @Test
    @Proves("SQL-7")
    void aNameWithoutAScopeIsAUserProperty() {
        Trial.of(ServiceBusMessage.builder().subject("x"))
                .assertUnknown("Label = 'x'")
                .assertTrue("sys.Label = 'x'");
    }

    @Test
    @Proves("SQL-8")
    void constantsAreStringsLongsDoublesBooleansAndNull() {
        assertThat(Stream.of("'it''s \\'", "9223372036854775807", "2.0", "0.5E-2", "1e1", "true", "FALSE", "NULL")
                        .map(on()::valueOf))
                .containsExactly("it's \\", Long.MAX_VALUE, 2.0, 0.005, 10.0, true, false, null);
        assertFiltersRefused(
                "a = .5", "a = 1.", "a = 1e", "a = 0x10", "a = N'a'", "a = 9223372036854775808", "a = 1e999");
    }

    @Test
    @Proves("SQL-9")
    void functionsMakeIdsAndReadUserPropertiesByName() {
        Trial trial =
                Trial.of(ServiceBusMessage.builder().subject("x").applicationProperties(Map.of("key", "ab", "ab", 1)));

        trial.assertTrue("newid() <> newid()", "property(key) = 1", "p('a' + 'b') = 1")
                .assertUnknown("p('sys.Label') = 'x'", "p(absent) = 1")
                .assertError("p(ab) = 1");
        assertThat(((UUID) trial.valueOf("newid()")).version()).isEqualTo(4);
    }

    @Test
    @Proves("SQL-10")
    void parametersKeepTheirTypeAndAreNeverReadAsSql() {
        Instant noon = Instant.parse("2030-01-01T12:00:00Z");
        for (Object value : List.of("' OR 1=1", 1, 2L, 0.5, true, noon, Duration.ofHours(1))) {
            RuleResult result = Rules.evaluate(
                    new SqlRuleFilter("a = @v", Map.of("@v", value)),
                    new SqlRuleAction("SET b = @v", Map.of("@v", value)),
                    on("a", value).message());
            assertThat(result.copy().applicationProperties()).containsEntry("b", value);
        }
        assertThat(on("a", noon, "b", noon.minusSeconds(90)).valueOf("a - b")).isEqualTo(Duration.ofSeconds(90));
    }

    @Test
    @Proves("SQL-26")
    void unknownNamesAndWrongArgumentsAreRefused() {
        assertFiltersRefused("", " \n", "other.a = 1", "lower(a) = 'a'", "sys.Colour = 1", "newid(1) = a", "p() = 1");
        assertFiltersRefused("p('a', 'b') = 1", "a = @", "a = 'open");
        assertActionsRefused("", "a = 1", "SET a", "SET a =", "REMOVE", "SET a = @missing");
    }

    @Test
    @Proves("SQL-26")
    void aParameterMustBeBothGivenAndUsed() {
        assertFilterRefused("a = @limit").withMessageContaining("parameter named @limit");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Rules.matches(new SqlRuleFilter("a = 1", Map.of("@limit", 1)), on().message()))
                .withMessageContaining("does not use the parameter '@limit'");
    }

    @Test
    @Proves("SQL-27")
    void aSyntaxErrorPointsAtTheTokenAndSaysWhatWasExpected() {
        assertActionRefused("UPDATE a").withMessage("""
                There was an error parsing the SQL expression. [Token line=1, column=0, Token in error= UPDATE, \
                Additional details= expected SET or REMOVE]
                UPDATE a
                ^""");
        assertFilterRefused("a = 1\n\tAND b IN 2\nOR c = 3")
                .withMessageContaining("line=2, column=10, Token in error= 2, Additional details= expected ( after IN]")
                .withMessageEndingWith("\n AND b IN 2\n          ^");
        assertFilterRefused("a = 1\n\tAND b IN 2")
                .isInstanceOfSatisfying(
                        SqlSyntaxException.class,
                        error -> assertThat(error.position()).isEqualTo(16));
        assertFilterRefused("a =").withMessageContaining("column=3, Token in error= <EOF>");
    }

    @Test
    @Proves("SQL-29")
    void aRuleHasAtMost1024CharactersAndAnActionAtMost32Statements() {
        assertThat(on().filter("1=1" + " ".repeat(1021)).matched()).isTrue();
        assertFilterRefused("1=1" + " ".repeat(1022)).withMessageContainingAll("1024", "1025");
        assertActionRefused("SET a=1" + " ".repeat(1018)).withMessageContainingAll("1024", "1025");

        assertThat(on("a", 0).propertiesAfter("SET a = a + 1;".repeat(32))).containsEntry("a", 32);
        assertActionRefused("SET a = a + 1;".repeat(33)).withMessageContaining("at most 32 statements");
    }

    @Test
    @Proves("SQL-30")
    void theTrueAndFalseFiltersAreSql() {
        assertThat(Rules.matches(new TrueRuleFilter(), on().message())).isTrue();
        assertThat(Rules.matches(new FalseRuleFilter(), on().message())).isFalse();
        on().assertTrue("1=1").assertFalse("1=0", "1>1");
    }

    @Test
    void deepNestingWorksOrIsRefusedEvenOnASmallStack() throws Exception {
        Runnable nest = () -> {
            Trial trial = on("a", 1);
            trial.assertTrue("(".repeat(120) + "a=1" + ")".repeat(120), "NOT ".repeat(120) + "a=1")
                    .assertTrue("-".repeat(120) + "a=1", "a" + "+a".repeat(500) + "=501", "a=0 OR ".repeat(140) + "a=1")
                    .assertTrue("(".repeat(120) + "a" + "*a+a)".repeat(120) + "=121")
                    .assertFalse("NOT " + "(".repeat(110) + "a=1" + " OR a=1)AND a=1)".repeat(55))
                    .assertUnknown("p(".repeat(120) + "b" + ")".repeat(120) + "=1");
            for (String opening : List.of("(", "-", "NOT ", "p(", "1+(", "a=1OR(")) {
                assertFilterRefused(opening.repeat(1000 / opening.length())).withMessageContaining("levels of nesting");
            }
        };
        FutureTask<Void> task = new FutureTask<>(nest, null);

        new Thread(null, task, "small-stack", 256 * 1024).start();

        task.get();
    }
}
