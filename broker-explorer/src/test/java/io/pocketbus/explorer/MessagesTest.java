package io.pocketbus.explorer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.HeldMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MessagesTest extends ExplorerFixture {
    private ServiceBusReceiver receiver;

    @BeforeEach
    void createQueue() {
        bus.admin().createQueue("orders");
        receiver = client.getQueueReceiver("orders");
    }

    @Test
    void messagesAreListedByStateAndLookingChangesNothing() {
        sendTo("orders", "locked", "deferred", "waiting");
        post("messages?path=orders", "{`messageId`: `later`, `delay`: `PT1H`}");
        receiver.deferMessage(receiver.receiveMessages(2, Duration.ZERO).get(1));
        List<HeldMessage> before = bus.inspect("orders");
        Instant accessed = bus.admin().getQueueRuntimeProperties("orders").accessedAt();
        time.advance(Duration.ofSeconds(1));

        assertThat(each(get("messages?path=orders").get("messages"), "/message/messageId", "/state"))
                .containsExactly("locked locked", "deferred deferred", "waiting available", "later scheduled");
        for (String state : List.of("locked", "deferred", "available", "scheduled")) {
            assertThat(each(get("messages?path=orders&state=" + state).get("messages"), "/state"))
                    .containsExactly(state);
            assertThat(get("entity?path=orders").at("/counts/" + state).asInt()).isOne();
        }
        assertThat(bus.inspect("orders")).isEqualTo(before);
        assertThat(bus.admin().getQueueRuntimeProperties("orders").accessedAt()).isEqualTo(accessed);
    }

    @Test
    void eachPageSaysWhereTheNextStarts() {
        sendTo("orders", "a", "b", "c");

        JsonNode first = get("messages?path=orders&limit=2");
        JsonNode last =
                get("messages?path=orders&limit=2&from=" + first.get("next").asText());

        assertThat(each(first.get("messages"), "/message/messageId")).containsExactly("a", "b");
        assertThat(each(last.get("messages"), "/message/messageId")).containsExactly("c");
        assertThat(last.has("next")).isFalse();
    }

    @Test
    void aSearchReachesPastItsFirstPagesAndGoesOnFromItsLimit() {
        sendTo("orders", IntStream.range(0, 3000).mapToObj(i -> "m" + i + ".").toArray(String[]::new));

        List<JsonNode> lines =
                lines("search?path=orders&text=999.&part=body&limit=2").toList();
        JsonNode end = lines.get(lines.size() - 1);

        assertThat(lines.stream().flatMap(line -> each(line.get("hits"), "/message/messageId").stream()))
                .containsExactly("m999.", "m1999.");
        assertThat(end.get("searched").asInt()).isEqualTo(2000);
        assertThat(hits("text=999.&from=" + end.get("next").asText())).containsExactly("m2999.");
    }

    @Test
    void aSearchLooksOnlyInThePartThatItIsGiven() {
        post("messages?path=orders", "{`messageId`: `in-body`, `body`: `A Needle`}");
        post("messages?path=orders", "{`messageId`: `in-property`, `properties`: {`tool`: `needle`}}");
        post("messages?path=orders", "{`messageId`: `needle`}");

        assertThat(hits("text=needle")).hasSize(3);
        assertThat(hits("text=needle&part=body")).containsExactly("in-body");
        assertThat(hits("text=tool%3Dneedle&part=property")).containsExactly("in-property");
        assertThat(hits("text=needle&part=id")).containsExactly("needle");
        assertThat(hits("text=needle&part=reason")).isEmpty();
    }

    @Test
    void propertiesKeepTheirTypesBothWays() {
        post(
                "messages?path=orders",
                "{`properties`: {`n`: 5, `big`: {`type`: `long`, `value`: `9007199254740993`},"
                        + " `u`: {`type`: `uint`, `value`: `7`}, `wait`: {`type`: `duration`, `value`: `PT5M`}, `none`: null}}");

        assertThat(receiver.peekMessages().get(0).applicationProperties())
                .containsEntry("n", 5)
                .containsEntry("big", 9_007_199_254_740_993L)
                .containsEntry("u", new AmqpUnsigned(32, 7))
                .containsEntry("wait", Duration.ofMinutes(5))
                .containsEntry("none", null);
        assertThat(each(get("message?path=orders&sequenceNumber=1").at("/message/properties"), "/type", "/value"))
                .containsExactlyInAnyOrder("int 5", "long 9007199254740993", "uint 7", "duration PT5M", "null null");
    }

    @Test
    void aBodyThatIsGivenAsJsonKeepsItsDigits() {
        post("messages?path=orders", "{`body`: {`price`: 0.12345678901234567890}, `properties`: {`rate`: 0.5}}");

        ServiceBusReceivedMessage sent = receiver.peekMessages().get(0);

        assertThat(sent.bodyAsString()).isEqualTo("{\"price\":0.12345678901234567890}");
        assertThat(sent.applicationProperties()).containsEntry("rate", 0.5);
    }

    @Test
    void aBodyIsTextIfItCanBeAndIsNeverCutWithinACharacter() {
        post("messages?path=orders", "{`body`: `aé`}");
        post("messages?path=orders", "{`bodyBase64`: `/wA=`}");
        client.getQueueSender("orders")
                .sendMessage(ServiceBusMessage.builder().valueBody(List.of(1)).build());

        assertThat(each(
                        get("messages?path=orders&bodyLimit=2").get("messages"),
                        "/message/body",
                        "/message/bodyBase64",
                        "/message/bodyTruncated"))
                .containsExactly("a  true", "/wA= false", "[1  true");
    }

    @Test
    void deletingOneMessageCountsNoDeliveryOfThoseAhead() {
        sendTo("orders", "a", "b", "c");

        call("DELETE", "message?path=orders&sequenceNumber=2", "");

        assertThat(receiver.receiveMessages(3, Duration.ZERO))
                .extracting(message -> message.messageId() + message.deliveryCount())
                .containsExactly("a0", "c0");
        answer(404, "DELETE", "message?path=orders&sequenceNumber=2", "");
    }

    @Test
    void deletingALockedMessageTakesTheLockAway() {
        sendTo("orders", "a");
        ServiceBusReceivedMessage locked =
                receiver.receiveMessages(1, Duration.ZERO).get(0);

        call("DELETE", "message?path=orders&sequenceNumber=1", "");

        assertThatThrownBy(() -> receiver.completeMessage(locked)).isInstanceOf(MessageLockLostException.class);
    }

    @Test
    void deadLettersAreChosenByNumberOrSearchAndEditedOnTheirWayBack() {
        sendTo("orders", "a", "b", "c");
        receiver.receiveMessages(3, Duration.ZERO)
                .forEach(message -> receiver.deadLetterMessage(message, "reason-" + message.messageId(), null));

        post("resubmit?path=orders", "{`sequenceNumbers`: [`2`], `edit`: {`body`: `mended`}}");
        post("resubmit?path=orders", "{`search`: {`text`: `reason-c`, `part`: `reason`}}");
        assertThat(post("resubmit?path=orders", "{`sequenceNumbers`: []}")
                        .get("count")
                        .asInt())
                .isZero();

        assertThat(receiver.receiveMessages(3, Duration.ZERO))
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .containsExactly("mended", "body of c");
        assertThat(each(get("messages?path=orders/$deadletterqueue").get("messages"), "/deadLetterReason"))
                .containsExactly("reason-a");
    }

    @Test
    void sessionsShowTheirHolderAndState() {
        bus.admin()
                .createQueue(
                        "carts", QueueOptions.builder().requiresSession(true).build());
        post("messages?path=carts", "{`sessionId`: `b`}");
        client.getQueueReceiver(
                        "carts", ReceiverOptions.builder().sessionId("a").build())
                .session()
                .setState("step 2".getBytes(UTF_8));

        JsonNode sessions = get("sessions?path=carts").get("sessions");

        assertThat(each(sessions, "/sessionId", "/messageCount", "/lockedUntil", "/body"))
                .containsExactly("a 0 2030-01-01T00:01:00Z step 2", "b 1");
        assertThat(sessions.get(0).has("holder")).isTrue();
        assertThat(get("sessions?path=carts&limit=1").get("next").asText()).isEqualTo("b");
    }

    @Test
    void badInputIsNamedAndChangesNothing() {
        assertThat(refusal("{`bdoy`: `x`}")).contains("no field 'bdoy'");
        assertThat(refusal("{`properties`: {`n`: {`type`: `int`, `value`: `1.5`}}}"))
                .contains("'n' must be of the type int");
        assertThat(refusal("{`properties`: {`s`: {`type`: `string`}}}")).contains("'value' is missing");
        assertThat(refusal("{`delay`: `soon`}")).contains("PT5M");
        assertThat(refusal("{")).contains("not JSON");
        assertThat(refusal("[".repeat(5000))).contains("not JSON");
        assertThat(answer(400, "GET", "messages?path=orders&stat=locked", "").toString())
                .contains("no parameter 'stat'");
        answer(404, "POST", "messages?path=nowhere", "{}");
        answer(405, "GET", "purge?path=orders", "");

        assertThat(bus.inspect("orders")).isEmpty();
    }

    @Test
    void aChoiceThatIsNotUnderstoodIsNotTakenForAll() {
        sendTo("orders", "dead", "kept");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0), "Bad", null);

        assertThat(answer(400, "POST", "purge?path=orders", "{`sequenceNumbers`: [`7`]}")
                        .toString())
                .contains("takes no body");
        answer(400, "POST", "reset", "{`path`: `other`}");
        answer(400, "POST", "faults/lose-locks", "{`path`: `other`}");
        answer(400, "POST", "resubmit?path=orders", "{`search`: {`text`: ``}}");

        assertThat(bus.inspect("orders/$deadletterqueue")).hasSize(1);
        assertThat(post("purge?path=orders", "{}").get("count").asInt()).isOne();
    }

    private String refusal(String draft) {
        return answer(400, "POST", "messages?path=orders", draft).get("message").asText();
    }

    private List<String> hits(String query) {
        return lines("search?path=orders&" + query)
                .flatMap(line -> each(line.get("hits"), "/message/messageId").stream())
                .toList();
    }
}
