package io.pocketbus.core.config;

import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigProblemsTest extends ConfigFixture {
    @Test
    void everyProblemIsReportedAtOnceWithFileEntityAndKey() throws IOException {
        Path file = file(namespace("""
                "Queues": [
                  {"Name": "a", "Properties": {"LockDuration": "00:01:00", "MaxDeliveryCont": 3, "RequiresSession": "yes"}},
                  {"Name": "no spaces", "MaxSizeInMegabytes": 7}, {"Name": "A"}, {"MaxDeliveryCount": 0}],
                "Topics": [{"Name": "/t", "Subscriptions": [{"Name": "s/1", "Rules": [
                  {"Name": "r?", "SqlFilter": {"SqlExpression": "n >"}, "Action": {"SqlExpression": "DROP n"}}]}]}]"""));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(Pocketbus.builder().config(file)))
                .withMessageStartingWith(file + " has 13 problems:")
                .withMessageContainingAll(
                        "queue \"a\", LockDuration: Expected an ISO 8601 duration",
                        "queue \"a\", \"MaxDeliveryCont\": Unknown key. Did you mean MaxDeliveryCount?",
                        "queue \"a\", RequiresSession: Expected true or false, but found \"yes\".",
                        "queue \"no spaces\", Name: ",
                        "queue \"no spaces\", MaxSizeInMegabytes: ",
                        "queue \"A\", Name: ",
                        "queue number 4, Name: It is missing.",
                        "queue number 4, MaxDeliveryCount: maxDeliveryCount must be at least 1",
                        "topic \"/t\", Name: ",
                        "subscription \"s/1\", Name: ",
                        "rule \"r?\": ",
                        "rule \"r?\", SqlFilter, SqlExpression: ",
                        "rule \"r?\", Action, SqlExpression: ");
    }

    @Test
    void whatTheTierLacksIsReportedByKey() throws IOException {
        Path file = file(namespace("""
                "Queues": [{"Name": "a", "RequiresSession": true, "RequiresDuplicateDetection": true}], "Topics": [{"Name": "t"}]"""));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(Pocketbus.builder().tier(Tier.BASIC).config(file)))
                .withMessageContainingAll(
                        "3 problems",
                        "queue \"a\", RequiresSession: ",
                        "queue \"a\", RequiresDuplicateDetection: ",
                        "topic \"t\": ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "FilterType": "SqlFilter", "SqlExpression": "n = 1"             | FilterType: Expected "Sql" or "Correlation"
            "FilterType": 0, "SqlExpression": "n = 1"                       | FilterType: Expected "Sql" or "Correlation"
            "FilterType": "Sql", "CorrelationFilter": {"To": "a"}           | SqlExpression: It is missing
            "FilterType": "Correlation", "SqlExpression": "n = 1"           | CorrelationFilter: It is missing
            "SqlExpression": "n = 1", "CorrelationFilter": {"To": "a"}      | FilterType: It is missing
            "SqlExpression": "n = 1", "SqlFilter": {"SqlExpression": "1=1"} | Keep one of them
            "CorrelationFilter": {}                                         | at least one field
            "CorrelationFilter": {"To": "a", "Subject": "b"}                | "Subject": Unknown key
            "CorrelationFilter": {"To": "a"}, "Label": "b"                  | "Label": It would have no effect here
            "CorrelationFilter": {"To": "a", "Properties": {"n": [1]}}      | Properties: "n": Expected text
            "SqlExpression": "n = 1", "Action": "SET n = 2"                 | Action: Expected an object
            "SqlExpression": "n = 1", "SqlAction": {"SqlExpression": "SET n = 2"} | "SqlAction": It would have no effect here
            """)
    void aRuleIsNeverDroppedOrWidenedInSilence(String properties, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> load(rule(properties)))
                .withMessageContainingAll("rule \"r\"", problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            "Entities": {"Topics": [{"Name": "t"}]}                           | "Entities": Entities under this key would be lost
            "Entities": [{"Name": "t"}]                                       | "Entities": Entities under this key would be lost
            "Queue": [{"Name": "a"}]                                          | Did you mean Queues?
            "Queues": [{"Name": "a", "Subscriptions": [{"Name": "s"}]}]       | "Subscriptions": Entities under this key would be lost
            "Queues": {"Name": "a"}                                           | Queues: Expected a list
            "Queues": ["a"]                                                   | queue number 1: Expected an object with a Name
            "Queues": [{"Name": "a", "lock_duration": "PT5S"}]                | Did you mean LockDuration?
            "Queues": [{"Name": "a", "MaxDeliveryCount": 2.5}]                | Expected a whole number
            "Queues": [{"Name": "a", "ForwardTo": "b", "Properties": {"ForwardTo": "c"}}] | given twice
            "Queues": [{"Name": "a", "ForwardTo": "a", "RequiresSession": true}] | queue "a":
            "Topics": [{"Name": "t", "Status": "ReceiveDisabled"}]            | topic "t", Status: A topic cannot be
            "Topics": [{"Name": "t", "Subscriptions": [{"Name": "s", "Filter": {"SqlExpression": "n = 1"}}]}] | "Filter": It would have no effect here
            "Queues": [], "Queues": []                                        | Duplicate
            """)
    void anEntityOrSettingIsNeverDroppedInSilence(String content, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> load(namespace(content)))
                .withMessageContaining(problem);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                       | Expected an object in { }, but found nothing
            {}                       | Namespaces: It is missing
            {"Namespaces": [{}, {}]} | Expected one namespace, but found 2
            {"UserConfig": oops}     | cannot be read as JSON at line 1
            """)
    void aFileOfAnotherShapeIsRefused(String json, String problem) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> load(json))
                .withMessageContainingAll("Config.json", problem);
    }

    @Test
    void aMissingFileOrResourceIsNamed() {
        assertThatThrownBy(() -> open(Pocketbus.builder().config(folder.resolve("absent.json"))))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("absent.json");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> open(Pocketbus.builder().configResource("absent.json")))
                .withMessageContaining("absent.json");
    }
}
