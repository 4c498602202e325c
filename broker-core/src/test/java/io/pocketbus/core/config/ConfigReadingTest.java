package io.pocketbus.core.config;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigReadingTest extends ConfigFixture {
    @Test
    void settingsAreReadAndOmittedOnesTakeAzuresDefaults() throws IOException {
        var admin = load(namespace("""
                "Queues": [{"Name": "plain"}, {"Name": "orders", "Properties": {
                  "LockDuration": "PT5S", "MaxDeliveryCount": 500, "RequiresSession": true, "ForwardTo": "",
                  "DefaultMessageTimeToLive": "P7D", "DuplicateDetectionHistoryTimeWindow": "PT5S"}}]"""));

        assertThat(admin.getNamespaceProperties().name()).isEqualTo("shop");
        assertThat(admin.getQueue("plain").options()).isEqualTo(QueueOptions.defaults());
        assertThat(admin.getQueue("orders").options())
                .isEqualTo(QueueOptions.builder()
                        .lockDuration(Duration.ofSeconds(5))
                        .maxDeliveryCount(500)
                        .requiresSession(true)
                        .defaultMessageTimeToLive(Duration.ofDays(7))
                        .emulatorDuplicateDetectionHistoryTimeWindow(Duration.ofSeconds(5))
                        .build());
    }

    @Test
    void theBuildersNameWinsOverTheFiles() throws IOException {
        Pocketbus bus = open(Pocketbus.builder().name("mine").config(file(namespace("\"Queues\": []"))));

        assertThat(bus.admin().getNamespaceProperties().name()).isEqualTo("mine");
    }

    @Test
    void anOddNamespaceNameDoesNotStopTheFileFromLoading() throws IOException {
        var admin = load(namespace("\"Queues\": []").replace("shop", "my_shop.local"));

        assertThat(admin.getNamespaceProperties().name()).isEqualTo("pocketbus");
    }

    @Test
    void commentsTrailingCommasAByteOrderMarkAndAnyKeyCaseAreAccepted() throws IOException {
        var admin = load("\uFEFF" + """
                {"userConfig": {"NAMESPACES": [{ // the only one\r
                  /* no name */ "queues": [{"name": "a", "properties": {"maxdeliverycount": 2,},},],
                }]}}""");

        assertThat(admin.getQueue("a").options().maxDeliveryCount()).isEqualTo(2);
    }

    @Test
    void whatIsMisplacedButUnambiguousReadsAsIfInPlace() throws IOException {
        var admin = load(subscription("""
                "MaxDeliveryCount": "4", "LockDuration": null, "Rules": [{"Name": "r", "SqlExpression": "n > 1", "Action": {}}]"""));

        assertThat(admin.getSubscription("t", "s").options().maxDeliveryCount()).isEqualTo(4);
        assertThat(admin.getRule("t", "s", "r").filter()).isEqualTo(new SqlRuleFilter("n > 1"));
        assertThat(admin.getRule("t", "s", "r").action()).isNull();
    }

    @Test
    void keysThatHoldNoEntitiesAreIgnored() throws IOException {
        var admin = load(namespace("""
                "SasKeys": [{"Name": "root", "Key": "k"}], "Owner": "billing",
                "Queues": [{"Name": "a", "Description": "orders", "Properties": {"CostCentre": 7}}]"""));

        assertThat(admin.listQueues()).containsExactly(new QueueProperties("a", QueueOptions.defaults()));
    }

    @Test
    void declaredRulesReplaceTheDefaultRule() throws IOException {
        var admin = load(rule("""
                "FilterType": "correlation", "Action": {"SqlExpression": "SET seen = 1;"},
                "CorrelationFilter": {"Label": "paid", "Properties": {"Region": "eu", "tier": 2}}"""));

        assertThat(admin.listRules("t", "s")).singleElement().satisfies(rule -> {
            assertThat(rule.filter())
                    .isEqualTo(CorrelationRuleFilter.builder()
                            .subject("paid")
                            .applicationProperty("Region", "eu")
                            .applicationProperty("tier", 2)
                            .build());
            assertThat(rule.action()).isEqualTo(new SqlRuleAction("SET seen = 1;"));
        });
    }

    @Test
    void anEmptyListOfRulesTakesEveryMessage() throws IOException {
        assertThat(load(subscription("\"Rules\": []"))
                        .getRule("t", "s", "$Default")
                        .filter())
                .isEqualTo(new TrueRuleFilter());
    }

    @Test
    void aForwardMayNameALaterEntityInAnotherCaseOrAnUndeclaredOne() throws IOException {
        Pocketbus bus = open(Pocketbus.builder().config(file(namespace("""
                "Queues": [{"Name": "a", "ForwardTo": "LATER"}, {"Name": "b", "ForwardTo": "nowhere"}, {"Name": "later"}]"""))));

        bus.client().getQueueSender("a").sendMessage(ServiceBusMessage.of("arrives"));
        bus.client().getQueueSender("b").sendMessage(ServiceBusMessage.of("does not"));

        assertThat(bus.admin().getQueueRuntimeProperties("later").activeMessageCount())
                .isEqualTo(1);
        assertThat(bus.admin().getQueueRuntimeProperties("b").transferDeadLetterMessageCount())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"config/Config.json", "/config/Config.json"})
    void aFileIsReadFromTheClassPath(String name) {
        assertThat(open(Pocketbus.builder().configResource(name)).admin().queueExists("from-class-path"))
                .isTrue();
    }
}
