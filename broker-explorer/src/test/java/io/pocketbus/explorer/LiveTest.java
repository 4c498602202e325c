package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class LiveTest extends ExplorerFixture {
    @BeforeEach
    void createEntities() {
        bus.admin().createQueue("orders");
        bus.admin()
                .createQueue(
                        "once",
                        QueueOptions.builder()
                                .requiresDuplicateDetection(true)
                                .defaultMessageTimeToLive(Duration.ofMinutes(1))
                                .build());
        bus.admin().createTopic("events");
    }

    @Test
    void theThreeSilentLossesStandOut() {
        sendTo("orders", "safe");
        sendTo("events", "unwanted");
        sendTo("once", "twice", "twice");
        time.advance(Duration.ofMinutes(2));
        assertThat(client.getQueueReceiver("once").receiveMessages(1, Duration.ZERO))
                .isEmpty();

        assertThat(fates("only=lost")).containsExactly("twice duplicateDropped", "twice expired", "unwanted unrouted");
    }

    @Test
    void messagesThatShareAnIdEachHaveTheirOwnFate() {
        sendTo("orders", "same", "same");
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");

        receiver.completeMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));

        assertThat(fates("")).containsExactly("same available", "same completed");
    }

    @Test
    void eachLineOpensTheContentAndVerdictsOfItsOwnSending() {
        bus.admin().createSubscription("events", "large");
        call("PUT", "rule?path=events/subscriptions/large&name=$Default", "{`sql`: `total > 100`}");
        post("messages?path=events", "{`messageId`: `same`, `body`: `small`, `properties`: {`total`: 5}}");
        post("messages?path=events", "{`messageId`: `same`, `body`: `large`, `properties`: {`total`: 500}}");

        assertThat(each(get("live").get("messages"), "/number"))
                .map(number -> get("explain?messageId=same&event=" + number))
                .map(story -> story.at("/message/body").asText() + " "
                        + story.at("/verdicts/0/rules/0/outcome").asText())
                .containsExactly("large match", "small noMatch");
    }

    @Test
    void oneLineFollowsAMessageThroughScheduleFanOutForwardDeadLetteringAndResubmission() {
        bus.admin().createSubscription("events", "kept");
        bus.admin()
                .createSubscription(
                        "events",
                        "onward",
                        SubscriptionOptions.builder().forwardTo("orders").build());
        post("messages?path=events", "{`messageId`: `m`, `delay`: `PT1M`}");
        assertThat(fates("")).containsExactly("m scheduled");

        time.advance(Duration.ofMinutes(1));
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0), "Bad", null);
        assertThat(each(get("live").at("/messages/0/fates"), "/state", "/entityPath", "/reason"))
                .containsExactly("deadLettered orders Bad", "available events/Subscriptions/kept");

        bus.resubmitDeadLetters("orders");
        assertThat(fates("")).containsExactly("m available");
        assertThat(get("live").at("/messages/0/fates/0/copies").asInt()).isEqualTo(2);
    }

    @Test
    void aFloodDoesNotHideALoss() {
        sendTo("events", "lost");
        flood(5000);

        assertThat(get("live").get("matching").asInt()).isLessThan(5000);
        assertThat(fates("only=lost")).containsExactly("lost unrouted");
    }

    @Test
    void aResetEmptiesTheList() {
        sendTo("orders", "before");
        assertThat(fates("")).hasSize(1);

        post("reset", "");
        sendTo("orders", "after");

        assertThat(fates("")).containsExactly("after available");
    }

    @Test
    void theStreamPushesChangesAndSaysWhatItSkipped() {
        try (Stream<JsonNode> stream = lines("stream?live=true&limit=5")) {
            Iterator<JsonNode> lines = stream.iterator();
            assertThat(each(lines.next().get("changed"), "/path"))
                    .containsExactlyInAnyOrder("orders", "once", "events");

            flood(1000);
            assertThat(next(lines, "/live/messages/0").at("/live/skipped").asInt())
                    .isEqualTo(995);

            bus.admin().deleteQueue("once");
            assertThat(next(lines, "/removed/0").at("/removed/0").asText()).isEqualTo("once");
        }
    }

    @Test
    void theStreamSaysWhenItHasDroppedEvents() {
        flood(30_000);
        try (Stream<JsonNode> stream = lines("stream?live=true")) {
            Iterator<JsonNode> lines = stream.iterator();
            assertThat(lines.next().at("/live/droppedEvents").asInt()).isZero();

            bus.purge("orders");

            JsonNode live = next(lines, "/live").get("live");
            assertThat(live.get("droppedEvents").asInt()).isEqualTo(10_000);
            assertThat(each(live.get("messages"), "/fates/0/state")).doesNotContain("available");
        }
    }

    private void flood(int count) {
        ServiceBusSender sender = client.getQueueSender("orders");
        for (int sent = 0; sent < count; sent += 1000) {
            sender.sendMessages(
                    Stream.generate(() -> ServiceBusMessage.of("x")).limit(1000).toList());
        }
    }

    private static JsonNode next(Iterator<JsonNode> lines, String pointer) {
        return Stream.generate(lines::next)
                .filter(line -> !line.at(pointer).isMissingNode())
                .findFirst()
                .orElseThrow();
    }

    private List<String> fates(String query) {
        return each(get("live?" + query).get("messages"), "/messageId", "/fates/0/state", "/fates/1/state");
    }
}
