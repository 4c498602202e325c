package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RoutingTest extends ExplorerFixture {
    private static final String LARGE = "rule?path=events/subscriptions/large&name=$Default";

    @BeforeEach
    void createEntitiesThroughTheApi() {
        post("entities", "{`kind`: `queue`, `name`: `audit`, `settings`: {`requiresDuplicateDetection`: true}}");
        post("entities", "{`kind`: `topic`, `name`: `events`}");
        post(
                "entities",
                "{`kind`: `subscription`, `topic`: `events`, `name`: `large`, `settings`: {`forwardTo`: `audit`}}");
        post("entities", "{`kind`: `subscription`, `topic`: `events`, `name`: `eu`}");
        call("PUT", LARGE, "{`sql`: `total > 100`}");
        call(
                "PUT",
                "rule?path=events/subscriptions/eu&name=$Default",
                "{`correlation`: {`properties`: {`region`: `eu`}}}");
    }

    @Test
    void aDryRunForetellsWhatASendThenDoes() {
        String draft = "{`messageId`: `m`, `properties`: {`total`: 500}}";

        assertThat(stops(draft))
                .containsExactly(
                        "events published",
                        "events/Subscriptions/eu filteredOut",
                        "events/Subscriptions/large forwarded",
                        "audit stored");
        assertThat(bus.history().events()).isEmpty();

        post("messages?path=events", draft);

        assertThat(bus.inspect("audit")).hasSize(1);
        assertThat(stops(draft)).contains("audit duplicateDropped");
        assertThat(stops("{}")).startsWith("events unrouted");
    }

    @Test
    void aDryRunEndsInARingOfForwardsWhereASendDoes() {
        post("entities", "{`kind`: `queue`, `name`: `a`}");
        post("entities", "{`kind`: `queue`, `name`: `b`, `settings`: {`forwardTo`: `a`}}");
        call("PATCH", "entity?path=a", "{`settings`: {`forwardTo`: `b`}}");

        assertThat(each(post("dry-run?path=a", "{}").get("stops"), "/entityPath", "/outcome"))
                .hasSize(5)
                .endsWith("a deadLettered");
        post("messages?path=a", "{}");
        assertThat(bus.inspect("a/$transfer/$deadletterqueue")).hasSize(1);
    }

    @Test
    void aStoryHasEachRulesVerdictBesideTheValuesThatItRead() {
        post("messages?path=events", "{`messageId`: `m`, `properties`: {`total`: `500`}}");

        JsonNode story = get("explain?messageId=m");

        assertThat(each(
                        story.get("verdicts"),
                        "/rules/0/outcome",
                        "/rules/0/values/0/name",
                        "/rules/0/values/0/type",
                        "/rules/0/values/0/value"))
                .containsExactly("noMatch property region", "failed total string 500");
        assertThat(each(story.get("events"), "/kind"))
                .startsWith("accepted", "ruleFailed")
                .contains("filteredOut");
    }

    @Test
    void aQuickStoryFindsTheSameCopiesAsAThoroughOne() {
        post("messages?path=events", "{`messageId`: `m`, `properties`: {`total`: 500, `region`: `eu`}}");
        post("entities", "{`kind`: `queue`, `name`: `brief`}");
        sendTo("brief", "m");
        call("DELETE", "entity?path=brief", "");
        ServiceBusReceiver receiver = client.getQueueReceiver("audit");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));

        JsonNode quick = get("explain?messageId=m&quick=true").get("copies");

        assertThat(quick)
                .hasSize(2)
                .containsExactlyInAnyOrderElementsOf(get("explain?messageId=m").get("copies"));
    }

    @Test
    void aMistakeInARuleComesWithItsFieldAndPosition() {
        JsonNode filter = answer(400, "PUT", LARGE, "{`sql`: `total > > 1`}");
        JsonNode action = answer(400, "PUT", LARGE, "{`sql`: `1=1`, `action`: `SET = 1`}");

        assertThat(each(JSON.createArrayNode().add(filter).add(action), "/field", "/position"))
                .containsExactly("sql 8", "action 4");
        assertThat(each(get("rules?path=events/subscriptions/large").get("rules"), "/sql"))
                .containsExactly("total > 100");
    }

    @Test
    void everyCorrelationFieldThatIsListedCanBeNamedInARule() {
        JsonNode fields = get("correlation-fields").get("fields");

        assertThat(fields).hasSize(8).allSatisfy(field -> {
            JsonNode rule = answer(200, "PUT", LARGE, "{`correlation`: {`" + field.asText() + "`: `x`}}");
            assertThat(rule.get("correlation").path(field.asText()).asText()).isEqualTo("x");
        });
    }

    @Test
    void aFullQueueIsRefusedWithTheStatusThatTheEndpointGives() {
        post("entities", "{`kind`: `queue`, `name`: `small`, `settings`: {`maxMessageCount`: 1}}");
        post("messages?path=small", "{}");

        assertThat(answer(403, "POST", "messages?path=small", "{}")
                        .get("message")
                        .asText())
                .contains("is full");
    }

    @Test
    void aRuleIsTriedOnTheTopicsLatestMessages() {
        post("messages?path=events", "{`messageId`: `small`, `properties`: {`total`: 5}}");
        post("messages?path=events", "{`messageId`: `big`, `properties`: {`total`: 500}}");

        JsonNode trial = post("rule/try?path=events/subscriptions/large", "{`sql`: `total < 10`}");

        assertThat(each(trial.get("messages"), "/messageId", "/verdict/outcome"))
                .containsExactly("big noMatch", "small match");
    }

    @Test
    void anUpdateChangesOnlyTheSettingsThatItNamesAndNullRestoresADefault() {
        call(
                "PATCH",
                "entity?path=audit",
                "{`settings`: {`lockDuration`: `PT10S`, `maxDeliveryCount`: 3, `status`: `sendDisabled`}}");
        call("PATCH", "entity?path=audit", "{`settings`: {`maxDeliveryCount`: null}}");

        assertThat(bus.admin().getQueue("audit").options())
                .isEqualTo(QueueOptions.builder()
                        .requiresDuplicateDetection(true)
                        .lockDuration(Duration.ofSeconds(10))
                        .status(EntityStatus.SEND_DISABLED)
                        .build());
        assertThat(get("config")).isEqualTo(parse(bus.configJson()));
        answer(409, "POST", "entities", "{`kind`: `topic`, `name`: `events`}");
    }

    private List<String> stops(String draft) {
        return each(post("dry-run?path=events", draft).get("stops"), "/entityPath", "/outcome");
    }
}
