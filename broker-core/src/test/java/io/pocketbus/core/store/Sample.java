package io.pocketbus.core.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.AmqpDetails;
import io.pocketbus.AmqpEncoded;
import io.pocketbus.AmqpSymbol;
import io.pocketbus.AmqpUnsigned;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.AuthorizationRule;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.core.Pocketbus;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/**
 * Fills a namespace with one of everything that storage keeps. The directories under {@code src/test/resources/storage}
 * were written from it, so what it does must not change; add another sample for a later format.
 */
final class Sample {
    private Sample() {}

    static void fill(Pocketbus bus) {
        define(bus);
        try (ServiceBusClient client = bus.client()) {
            client.getQueueSender("orders")
                    .sendMessages(List.of(
                            message("completed").build(),
                            message("deferred").build(),
                            message("dead").build(),
                            message("abandoned").build(),
                            everyPart(),
                            message("sections")
                                    .dataBody(List.of(new byte[] {1}, new byte[] {2, 3}))
                                    .build(),
                            message("sequence")
                                    .sequenceBody(List.of(List.of(1, "a"), List.of()))
                                    .build(),
                            message("value")
                                    .valueBody(Map.of(
                                            7L,
                                            Arrays.asList(null, new byte[] {4}, new AmqpEncoded(new byte[] {0x40}))))
                                    .build()));
            client.getQueueSender("orders")
                    .scheduleMessage(message("scheduled").build(), StorageFixture.START.plus(Duration.ofHours(1)));
            ServiceBusReceiver receiver = client.getQueueReceiver("orders");
            var received = receiver.receiveMessages(4, Duration.ZERO);
            receiver.completeMessage(received.get(0));
            receiver.deferMessage(received.get(1));
            receiver.deadLetterMessage(received.get(2), "Rejected", "No such customer");
            receiver.abandonMessage(received.get(3), Map.of("tries", 1));

            client.getQueueSender("eu/carts")
                    .sendMessage(message("cart").sessionId("Ada").build());
            client.getQueueReceiver(
                            "eu/carts",
                            ReceiverOptions.builder().sessionId("Ada").build())
                    .session()
                    .setState("two items".getBytes(UTF_8));
            client.getTopicSender("events")
                    .sendMessage(
                            message("event").applicationProperty("total", 200).build());
        }
    }

    private static void define(Pocketbus bus) {
        var admin = bus.admin();
        var policy = new AuthorizationRule("shop", "first", null, Set.of(AuthorizationRule.Right.SEND));
        admin.createQueue(
                "orders",
                QueueOptions.builder()
                        .requiresDuplicateDetection(true)
                        .userMetadata("caf\u00e9 \u2615")
                        .authorizationRules(List.of(policy))
                        .build());
        admin.createQueue(
                "eu/carts",
                QueueOptions.builder()
                        .requiresSession(true)
                        .enablePartitioning(true)
                        .build());
        admin.createQueue("archive");
        admin.createQueue("gone");
        admin.deleteQueue("gone");
        admin.createTopic(
                "events",
                TopicOptions.builder()
                        .defaultMessageTimeToLive(Duration.ofDays(2))
                        .build());
        admin.createSubscription(
                "events",
                "all",
                SubscriptionOptions.builder().forwardTo("archive").build());
        admin.createSubscription("events", "large");
        admin.createRule(
                "events",
                "large",
                "sql",
                new SqlRuleFilter("total > @least", Map.of("@least", 100L)),
                new SqlRuleAction("SET due = @due", Map.of("@due", LocalDateTime.parse("2031-01-01T00:00"))));
        admin.createRule(
                "events",
                "large",
                "correlation",
                CorrelationRuleFilter.builder()
                        .subject("sale")
                        .applicationProperty("total", 1.5)
                        .build());
        admin.createRule("events", "large", "none", new FalseRuleFilter());
        admin.createRule("events", "large", "gone", new FalseRuleFilter());
        admin.deleteRule("events", "large", "gone");
    }

    private static ServiceBusMessage everyPart() {
        ServiceBusMessage.Builder message = message("half a pair \ud83d")
                .correlationId("c")
                .subject("s")
                .contentType("t")
                .to("to")
                .replyTo("r")
                .replyToSessionId("rs")
                .sessionId("k")
                .partitionKey("k")
                .timeToLive(Duration.ofDays(3).plusNanos(1))
                .amqp(AmqpDetails.builder()
                        .durable(true)
                        .priority(7)
                        .typedMessageId(new UUID(1, -2))
                        .typedCorrelationId(new AmqpUnsigned(64, -1))
                        .userId(new byte[] {9})
                        .contentEncoding("gzip")
                        .creationTime(StorageFixture.START)
                        .groupSequence(5L)
                        .annotations(Map.of("a", 1))
                        .deliveryAnnotations(Map.of("d", 2))
                        .footer(Map.of("f", 3))
                        .build());
        List<Object> values = Arrays.asList(
                null,
                "",
                Integer.MIN_VALUE,
                Long.MIN_VALUE,
                true,
                -0.0,
                Float.NaN,
                (short) -3,
                (byte) -4,
                '\uffff',
                new UUID(-1, 1),
                StorageFixture.START.minus(Duration.ofDays(40_000)),
                Duration.ofMillis(-1),
                OffsetDateTime.parse("2030-01-01T01:02:03.4+05:30"),
                new BigDecimal("-1.500"),
                URI.create("urn:a"),
                new AmqpUnsigned(8, 255),
                new AmqpSymbol("symbol"));
        for (int i = 0; i < values.size(); i++) {
            message.applicationProperty("p" + i, values.get(i));
        }
        return message.build();
    }

    static ServiceBusMessage.Builder message(String id) {
        return ServiceBusMessage.builder().messageId(id).body(id);
    }
}
