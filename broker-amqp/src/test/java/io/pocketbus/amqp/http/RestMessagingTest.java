package io.pocketbus.amqp.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.amqp.auth.Tokens;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Azure's REST operations on messages. */
class RestMessagingTest {
    private static final String BATCH = "application/vnd.microsoft.servicebus.json";
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    private final VirtualTime time = VirtualTime.startingAt(START);
    private final Pocketbus bus = Pocketbus.builder().time(time).build();
    private final ServiceBusSender sender = bus.client().getQueueSender("eu/orders");
    private final ServiceBusReceiver receiver = bus.client().getQueueReceiver("eu/orders");
    private AmqpEndpoint endpoint = AmqpEndpoint.start(bus);

    @BeforeEach
    void createQueue() {
        bus.admin().createQueue("eu/orders");
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void headersBecomeTheMessagesProperties() {
        String[] headers = {
            "Content-Type", "text/plain",
            "BrokerProperties", "{\"MessageId\":\"m1\",\"Label\":\"caf\\u00e9\",\"TimeToLive\":1.5,\"State\":\"x\"}",
            "Zip", "\"01234\"",
            "Bare", "12,ABC",
            "Count", "3",
            "Price", "2.5",
            "Rush", "true",
            "Due", "\"Tue, 01 Jan 2030 00:00:00 GMT\""
        };

        assertThat(call("POST", "/eu/orders/messages", "one lämp", headers).statusCode())
                .isEqualTo(201);

        ServiceBusReceivedMessage message = receiver.peekMessages(1).get(0);
        assertThat(message.bodyAsString()).isEqualTo("one lämp");
        assertThat(List.of(message.messageId(), message.subject(), message.contentType()))
                .containsExactly("m1", "café", "text/plain");
        assertThat(message.timeToLive()).isEqualTo(Duration.ofMillis(1_500));
        assertThat(message.applicationProperties())
                .isEqualTo(Map.of(
                        "Zip", "01234", "Bare", "12,ABC", "Count", 3L, "Price", 2.5, "Rush", true, "Due", START));
    }

    @Test
    void aReceivedMessageHasItsPropertiesInHeadersWhereTheyStayText() throws IOException {
        sender.sendMessage(ServiceBusMessage.builder()
                .body("one lamp")
                .subject("café\r\n")
                .applicationProperty("note", "a\r\nInjected: \"b\"")
                .applicationProperty("unit price", 2.5)
                .applicationProperty("Content-Length", 1)
                .build());

        var reply = call("DELETE", "/eu/orders/messages/head", "");

        assertThat(reply.statusCode()).isEqualTo(200);
        assertThat(reply.body()).isEqualTo("one lamp");
        assertThat(reply.headers().allValues("note")).containsExactly("\"a\\r\\nInjected: \\\"b\\\"\"");
        assertThat(reply.headers().allValues("unit%20price")).containsExactly("2.5");
        assertThat(reply.headers().allValues("%43ontent-Length")).containsExactly("1");
        JsonNode properties = brokerProperties(reply);
        assertThat(properties.path("Label").asText()).isEqualTo("café\r\n");
        assertThat(properties.path("EnqueuedTimeUtc").asText()).isEqualTo("Tue, 01 Jan 2030 00:00:00 GMT");
        assertThat(properties.has("LockToken")).isFalse();
        assertThat(total()).isZero();
    }

    @Test
    void aMessageWithAPropertyThatHasNoNameIsNotLost() {
        sender.sendMessage(
                ServiceBusMessage.builder().body("a").applicationProperty("", 1).build());

        var reply = call("DELETE", "/eu/orders/messages/head", "");

        assertThat(reply.body()).isEqualTo("a");
        assertThat(reply.headers().allValues("%")).containsExactly("1");
    }

    @Test
    void aLockCanBeGivenUpRenewedAndCompleted() throws IOException {
        sender.sendMessage(ServiceBusMessage.builder().body("a").messageId("m1").build());
        var first = call("POST", "/eu/orders/messages/head", "");
        assertThat(first.statusCode()).isEqualTo(201);
        assertThat(brokerProperties(first).path("DeliveryCount").asInt()).isEqualTo(1);
        assertThat(status("POST", "/eu/orders/messages/head?timeout=0")).isEqualTo(204);

        assertThat(status("PUT", location(first))).isEqualTo(200);
        assertThat(status("DELETE", location(first))).isEqualTo(404);

        var second = call("POST", "/eu/orders/messages/head", "");
        assertThat(brokerProperties(second).path("DeliveryCount").asInt()).isEqualTo(2);
        time.advance(Duration.ofSeconds(50));
        assertThat(status("POST", location(second))).isEqualTo(200);
        time.advance(Duration.ofSeconds(50));
        String token = brokerProperties(second).path("LockToken").asText();
        assertThat(status("DELETE", "/eu/orders/messages/another/" + token)).isEqualTo(404);
        assertThat(status("DELETE", "/eu/orders/messages/m1/" + token)).isEqualTo(200);
        assertThat(total()).isZero();
    }

    @Test
    void aTopicIsSentToAndItsSubscriptionReceivedFrom() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");

        call("POST", "/events/messages", "hello");

        assertThat(call("DELETE", "/events/subscriptions/audit/messages/head", "")
                        .body())
                .isEqualTo("hello");
    }

    @Test
    void aReceiveWaitsForAMessageOrItsTimeOut() {
        var waiting = callAsync("DELETE", "/eu/orders/messages/head?timeout=30", "");
        assertThat(status("DELETE", "/eu/orders/messages/head?timeout=1")).isEqualTo(204);

        sender.sendMessage(ServiceBusMessage.of("late"));

        assertThat(waiting.join().body()).isEqualTo("late");
    }

    @Test
    void aReceiverThatLeavesWhileItWaitsTakesNothing() throws IOException {
        String request = "DELETE /eu/orders/messages/head HTTP/1.1\r\nHost: localhost\r\n\r\n";
        assertThat(RawHttp.exchange(endpoint.port(), request)).isEmpty();

        sender.sendMessage(ServiceBusMessage.of("kept"));

        var reply = call("DELETE", "/eu/orders/messages/head?timeout=20", "");
        assertThat(reply.body()).isEqualTo("kept");
        assertThat(brokerProperties(reply).path("DeliveryCount").asInt()).isEqualTo(1);
    }

    @Test
    void aBatchHasItsPropertiesInItsBody() {
        String batch = """
                [{"Body": "a", "BrokerProperties": {"TimeToLiveTimeSpan": "1.00:00:40"}, "UserProperties": {"n": 1}},
                 {"Body": "Yg==", "IsBodyBase64": true,
                  "BrokerProperties": {"ScheduledEnqueueTimeUtc": "Tue, 01 Jan 2030 00:01:00 GMT"}}]""";

        var reply = call("POST", "/eu/orders/messages", batch, "Content-Type", BATCH, "Ignored", "1");

        assertThat(reply.statusCode()).isEqualTo(201);
        List<ServiceBusReceivedMessage> messages = receiver.peekMessages(5);
        assertThat(messages).extracting(ServiceBusReceivedMessage::bodyAsString).containsExactly("a", "b");
        assertThat(messages.get(0).timeToLive()).isEqualTo(Duration.ofDays(1).plusSeconds(40));
        assertThat(messages.get(0).applicationProperties()).isEqualTo(Map.of("n", 1L));
        assertThat(messages.get(1).scheduledEnqueueTime()).isEqualTo(START.plusSeconds(60));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "[]",
                "{\"a\": {\"Body\": \"a\"}}",
                "[{\"Body\": \"a\"}, {\"Body\": 1}]",
                "[{\"Body\": \"a\"}] more",
                "[{\"Body\": \"*\", \"IsBodyBase64\": true}]",
                "[{\"Body\": \"a\", \"UserProperties\": {\"n\": []}}]",
                "[{\"Body\": \"a\", \"BrokerProperties\": {\"TimeToLive\": \"soon\"}}]",
                "[{\"Body\": \"a\", \"BrokerProperties\": {\"ScheduledEnqueueTimeUtc\": \"today\"}}]"
            })
    void aBadBatchSendsNothing(String batch) {
        assertThat(call("POST", "/eu/orders/messages", batch, "Content-Type", BATCH)
                        .statusCode())
                .isEqualTo(400);
        assertThat(total()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "POST, /absent/messages, 410",
        "DELETE, /absent/messages/head, 410",
        "POST, /eu/orders/messages/head?timeout=soon, 400",
        "PUT, /eu/orders/messages/1/00000000-0000-0000-0000-000000000000, 404",
        "GET, /eu/orders/messages, 404"
    })
    void aFailureHasAzuresStatus(String method, String path, int status) {
        assertThat(status(method, path)).isEqualTo(status);
    }

    @Test
    void anOversizedMessageOrMalformedPropertiesAreRefused() {
        assertThat(call("POST", "/eu/orders/messages", "x".repeat(300_000)).statusCode())
                .isEqualTo(403);
        assertThat(call("POST", "/eu/orders/messages", "a", "BrokerProperties", "{Label: a}")
                        .body())
                .contains("<Code>400</Code>", "BrokerProperties must be");
        assertThat(total()).isZero();
    }

    @Test
    void headersMayBeUtf8() throws IOException {
        RawHttp.exchange(
                endpoint.port(), "POST /eu/orders/messages HTTP/1.1\r\nHost: localhost\r\nCity: \"Zürich\"\r\n\r\n");

        assertThat(receiver.peekMessages(1).get(0).applicationProperties()).isEqualTo(Map.of("City", "Zürich"));
    }

    @Test
    void aBodyThatHttpCannotCarryStaysInItsQueue() {
        sender.sendMessage(ServiceBusMessage.builder().valueBody(List.of(1)).build());

        assertThat(call("DELETE", "/eu/orders/messages/head", "").body()).contains("<Code>400</Code>", "over AMQP");
        assertThat(total()).isEqualTo(1);
    }

    @Test
    void eachOperationNeedsItsRight() {
        endpoint = AmqpEndpoint.builder(bus)
                .key("writer", "secret", Right.SEND)
                .bearerToken("reader", Right.LISTEN)
                .start();
        String writer = Tokens.sign(
                "https://bus/eu/orders", "writer", "secret", Instant.now().plusSeconds(600));
        String reader = "Bearer reader";

        assertThat(status("POST", "/eu/orders/messages")).isEqualTo(401);
        assertThat(status("POST", "/eu/orders/messages", "Authorization", reader))
                .isEqualTo(401);
        assertThat(status("POST", "/eu/orders/messages", "Authorization", writer))
                .isEqualTo(201);
        assertThat(status("DELETE", "/eu/orders/messages/head", "Authorization", writer))
                .isEqualTo(401);
        assertThat(status("DELETE", "/eu/orders/messages/head", "Authorization", reader))
                .isEqualTo(200);
        assertThat(status("DELETE", "/eu/orders", "Authorization", writer)).isEqualTo(401);
        assertThat(status("GET", "/eu/orders", "Authorization", reader)).isEqualTo(401);
    }

    @Test
    void anEntitysKeyDoesNotReachAnEntityWhoseMessagesHaveItsPath() {
        AuthorizationRule rule = new AuthorizationRule("own", Tokens.KEY, Tokens.OTHER_KEY, Set.of(Right.SEND));
        bus.admin()
                .createQueue(
                        "eu/orders/messages",
                        QueueOptions.builder().authorizationRules(List.of(rule)).build());
        endpoint = AmqpEndpoint.builder(bus).key("root", "secret").start();
        Instant later = Instant.now().plusSeconds(600);
        String own = Tokens.sign("https://bus/eu/orders/messages", "own", Tokens.KEY, later);
        String root = Tokens.sign("https://bus/eu/orders/messages", "root", "secret", later);

        assertThat(status("POST", "/eu/orders/messages", "Authorization", own)).isEqualTo(401);
        assertThat(status("POST", "/eu/orders/messages/messages", "Authorization", own))
                .isEqualTo(201);
        assertThat(status("POST", "/eu/orders/messages", "Authorization", root)).isEqualTo(201);
    }

    @Test
    void aTimeThatNoHttpDateCanSayDoesNotBlockTheQueue() {
        sender.sendMessage(ServiceBusMessage.builder()
                .scheduledEnqueueTime(Instant.MIN)
                .applicationProperty("Due", Instant.MAX)
                .build());

        HttpResponse<String> reply = call("DELETE", "/eu/orders/messages/head?timeout=0", "");

        assertThat(reply.headers().firstValue("Due")).contains("\"Fri, 31 Dec 9999 23:59:59 GMT\"");
        assertThat(reply.headers().firstValue("BrokerProperties").orElseThrow()).contains("01 Jan 0001 00:00:00 GMT");
    }

    @Test
    void aReceiveEndsWithItsCallerThoughAnotherRequestWaitsBehindIt() throws IOException {
        String receive = "DELETE /eu/orders/messages/head?timeout=3600 HTTP/1.1\r\nHost: localhost\r\n\r\n";

        assertThat(RawHttp.exchange(endpoint.port(), receive + receive)).isEmpty();
    }

    private long total() {
        return bus.admin().getQueueRuntimeProperties("eu/orders").totalMessageCount();
    }

    private static JsonNode brokerProperties(HttpResponse<?> reply) throws IOException {
        return MessageHeaders.JSON.readTree(
                reply.headers().firstValue("BrokerProperties").orElseThrow());
    }

    private static String location(HttpResponse<?> reply) {
        return reply.headers().firstValue("Location").orElseThrow();
    }

    private int status(String method, String target, String... headers) {
        return call(method, target, "", headers).statusCode();
    }

    private HttpResponse<String> call(String method, String target, String body, String... headers) {
        return callAsync(method, target, body, headers).join();
    }

    private CompletableFuture<HttpResponse<String>> callAsync(
            String method, String target, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create("http://localhost:" + endpoint.port()).resolve(target))
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        return HTTP.sendAsync(
                (headers.length == 0 ? request : request.headers(headers)).build(),
                HttpResponse.BodyHandlers.ofString());
    }
}
