package io.pocketbus.test;

import static io.pocketbus.test.Messages.message;
import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.Messages.take;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

@PocketbusTest(queues = "orders", subscriptions = "events/audit", startingAt = "2030-01-01T09:00:00Z")
class AssertionsTest {
    record Order(String item, int count) {}

    private final Pocketbus bus;
    private final ServiceBusSender sender;
    private final ServiceBusReceiver receiver;
    private final EntityAssert orders;

    AssertionsTest(
            Pocketbus bus,
            @ForEntity("orders") ServiceBusSender sender,
            @ForEntity("orders") ServiceBusReceiver receiver) {
        this.bus = bus;
        this.sender = sender;
        this.receiver = receiver;
        orders = assertThat(bus).queue("orders");
    }

    @Test
    void countsAgreeWithTheRuntimeProperties(VirtualTime time) {
        send(sender, "dead", "deferred", "locked", "free");
        receiver.deadLetterMessage(take(receiver), "Bad", "very");
        receiver.deferMessage(take(receiver));
        take(receiver);
        sender.scheduleMessages(List.of(message("later").build()), time.now().plusSeconds(60));
        QueueRuntimeProperties counts = bus.admin().getQueueRuntimeProperties("orders");

        orders.hasActiveMessageCount(counts.activeMessageCount())
                .hasActiveMessageCount(3)
                .hasDeferredMessageCount(1)
                .hasLockedMessageCount(1)
                .hasScheduledMessageCount(1)
                .hasDeadLetterMessageCount(1)
                .hasTransferDeadLetterMessageCount(0)
                .hasMessageIds("deferred", "locked", "free", "later");
        orders.deadLetterQueue().hasReasons("Bad").singleMessage().hasDeadLetterErrorDescription("very");
        fails(
                () -> orders.hasActiveMessageCount(4),
                "active count of 'orders' to be 4, but found 3",
                "locked until",
                "DeadLetterReason=Bad");
        fails(() -> orders.hasDeferredMessageCount(0), "deferred count");
        fails(() -> orders.hasLockedMessageCount(0), "locked count");
        fails(() -> orders.hasScheduledMessageCount(0), "scheduled count");
        fails(() -> orders.hasDeadLetterMessageCount(0), "'orders/$DeadLetterQueue' to be 0, but found 1");
        fails(() -> orders.hasTransferDeadLetterMessageCount(1), "$Transfer");
        fails(() -> orders.deadLetterQueue().hasReasons("Good"), "[\"Good\"], but found [\"Bad\"]");
        fails(() -> assertThat(bus).hasNoDeadLetters(), "'dead'");
        fails(() -> assertThat(bus).hasNoMessages(), "'later'");
    }

    @Test
    void orderCountsUnlessItIsWaived() {
        send(sender, "b", "a");

        orders.hasBodies("b", "a").hasBodiesInAnyOrder("a", "b").messages().hasSize(2);
        fails(() -> orders.hasBodies("a", "b"), "[\"a\", \"b\"], but found [\"b\", \"a\"]");
        fails(() -> orders.hasBodiesInAnyOrder("a", "a"), "sorted bodies");
        fails(orders::singleMessage, "to be 1, but found 2");
        fails(() -> orders.message("c"), "No message with this id was sent");
        fails(() -> assertThat(bus).as("mine").queue("orders").hasDeadLetterMessageCount(1), "[mine]");
    }

    @Test
    void jsonIsComparedByContent() {
        sender.sendMessage(ServiceBusMessage.ofJson(new Order("lamp", 2)));

        orders.hasJsonBodies(new Order("lamp", 2))
                .singleMessage()
                .hasJsonBody("{ \"count\": 2, \"item\": \"lamp\" }")
                .bodyAsJson(Order.class)
                .isEqualTo(new Order("lamp", 2));
        fails(() -> orders.hasJsonBodies(new Order("lamp", 3)), "count=3");
        fails(() -> orders.hasJsonBodies("{\"item\": \"lamp\"}"), "count=2");
        fails(() -> assertThat(ServiceBusMessage.of("plain")).hasJsonBody("\"NOT_JSON\""), "body \"plain\"");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> orders.hasJsonBodies("{"))
                .withMessageContaining("not JSON");
    }

    @Test
    void eachPartOfAMessageCanBeChecked() {
        sender.sendMessage(message("a")
                .subject("s")
                .correlationId("c")
                .contentType("t")
                .replyTo("r")
                .sessionId("x")
                .applicationProperty("n", 1L)
                .build());
        receiver.abandonMessage(take(receiver));
        MessageAssert message = assertThat(take(receiver));

        message.hasBody("a")
                .hasBody(new byte[] {'a'})
                .hasMessageId("a")
                .hasSubject("s")
                .hasCorrelationId("c")
                .hasContentType("t")
                .hasReplyTo("r")
                .hasSessionId("x")
                .hasScheduledEnqueueTime(null)
                .hasDeliveryCount(1)
                .hasState(ServiceBusMessageState.ACTIVE)
                .hasDeadLetterReason(null)
                .hasApplicationProperty("n", 1L)
                .doesNotHaveApplicationProperty("m")
                .body()
                .startsWith("a");
        fails(() -> message.hasSubject("t"), "subject to be \"t\", but it was \"s\"");
        fails(() -> message.hasApplicationProperty("n", 1), "to be 1, but it was 1L");
        fails(() -> message.hasApplicationProperty("m", null), "there is none");
        fails(() -> message.doesNotHaveApplicationProperty("N"), "no property");
    }

    @Test
    void assertingNeitherLocksNorExpiresAndPointsOutWhatHasExpired(VirtualTime time) {
        sender.sendMessage(message("old").timeToLive(Duration.ofSeconds(1)).build());
        time.advance(Duration.ofSeconds(2));
        List<BrokerEvent> before = bus.history().events();

        fails(orders::isEmpty, "expired at 2030-01-01T09:00:01Z", "Expired but awaiting a receive: 1.");
        orders.hasActiveMessageCount(1).hasLockedMessageCount(0).singleMessage().hasDeliveryCount(0);

        assertThat(bus.history().events()).isEqualTo(before);
    }

    @Test
    @WithQueue(name = "idle")
    void assertingDoesNotKeepAnEntityAlive(VirtualTime time) {
        bus.admin()
                .updateQueue(
                        "idle",
                        QueueOptions.builder()
                                .autoDeleteOnIdle(Duration.ofMinutes(5))
                                .build());
        time.advance(Duration.ofMinutes(4));
        assertThat(bus).hasNoMessages().queue("idle").isEmpty();
        time.advance(Duration.ofMinutes(1));

        assertThat(bus.admin().queueExists("idle")).isFalse();
    }

    @Test
    void whatAProcessorConsumedCanStillBeChecked(ServiceBusClient client) {
        process(client, "orders", context -> {
            if (context.message().messageId().equals("bad")) {
                context.deadLetter();
            }
        });
        send(sender, "a", "bad", "b");

        EntityAssert queue = assertThat(bus).whenIdle().queue("ORDERS").isEmpty();
        queue.everSent().hasBodies("a", "bad", "b");
        queue.everCompleted().hasBodies("a", "b");
        queue.ever(BrokerEvent.Kind.DEAD_LETTERED).hasBodies("bad");
        queue.deadLetterQueue().everCompleted().isEmpty();
        fails(() -> queue.everCompleted().isEmpty(), "ever completed", "'a' completed in 'orders'");
    }

    @Test
    void aTopicAndItsSubscriptionsEachHaveAHistory(@ForEntity("events") ServiceBusSender events, VirtualTime time) {
        send(events, "copied");
        bus.admin().deleteRule("events", "audit", "$Default");
        send(events, "lost");
        events.scheduleMessages(List.of(message("later").build()), time.now().plusSeconds(1));

        TopicAssert topic = assertThat(bus).topic("events").hasScheduledMessageCount(1);
        topic.everSent().hasBodies("copied", "lost", "later");
        topic.everUnrouted().hasBodies("lost");
        topic.subscription("audit").hasBodies("copied").everSent().hasBodies("copied");
        fails(() -> topic.hasScheduledMessageCount(0), "'later'");
    }

    @Test
    void aWrongNameOrKindFailsRatherThanLookingEmpty() {
        fails(() -> assertThat(bus).queue("events"), "the queues [\"orders\"] and the topics [\"events\"]");
        fails(() -> assertThat(bus).topic("orders"), "a topic named 'orders'");
        fails(() -> assertThat(bus).subscription("events", "adit"), "it has [\"audit\"]");
    }

    @Test
    @WithTopic(name = "unique", requiresDuplicateDetection = true)
    void anEventIsAskedForOnlyWhereItCanHappen(@ForEntity("unique") ServiceBusSender unique) {
        unique.sendMessage(
                ServiceBusMessage.builder().body("first").messageId("id").build());
        unique.sendMessage(
                ServiceBusMessage.builder().body("second").messageId("id").build());
        TopicAssert topic = assertThat(bus).topic("unique");

        topic.ever(BrokerEvent.Kind.DUPLICATE_DROPPED).hasBodies("second");
        fails(() -> topic.everSent().isEmpty(), "to be 0, but found 1");
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> assertThat(bus).subscription("events", "audit").ever(BrokerEvent.Kind.DUPLICATE_DROPPED))
                .withMessage("DUPLICATE_DROPPED never happens at a subscription. Ask a queue or topic.");
        assertThatIllegalArgumentException().isThrownBy(() -> topic.ever(BrokerEvent.Kind.COMPLETED));
        assertThatIllegalArgumentException().isThrownBy(() -> orders.ever(BrokerEvent.Kind.FILTERED_OUT));
    }

    @Test
    void aFailureAboutThePastShowsWhereTheMessagesAreNow() {
        send(sender, "dead", "waiting");
        receiver.deadLetterMessage(take(receiver));

        fails(
                () -> orders.as("after checkout").everCompleted().hasSize(2),
                "[after checkout]",
                "'orders' holds:",
                "body \"waiting\"",
                "'orders/$DeadLetterQueue' holds:",
                "body \"dead\"");
    }

    @Test
    void historyIsNotVouchedForWhenTheTraceIsOff() {
        try (Pocketbus untraced = Pocketbus.create()) {
            untraced.admin().createQueue("orders");

            fails(() -> assertThat(untraced).queue("orders").everSent().isEmpty(), "the trace is off");
        }
    }

    @Test
    void historyIsNotVouchedForOnceTheTraceHasForgotten() {
        try (Pocketbus small =
                Pocketbus.builder().trace(true).memoryBudget(1_000_000).build()) {
            small.admin().createQueue("orders");
            for (int i = 0; i < 20; i++) {
                small.client().getQueueSender("orders").sendMessage(ServiceBusMessage.of(new byte[10_000]));
            }

            fails(() -> assertThat(small).queue("orders").everCompleted().isEmpty(), "has forgotten");
        }
    }

    @Test
    void aFailureStaysShortAndShowsBodiesAsText() {
        for (int i = 0; i < 100; i++) {
            sender.sendMessage(ServiceBusMessage.of("100%s\n" + "x".repeat(5_000)));
        }

        assertThatThrownBy(orders::isEmpty)
                .hasMessageContainingAll("100%s\\u000a", "and 80 more")
                .message()
                .hasSizeLessThan(10_000);
    }

    private static void fails(ThrowingCallable assertion, String... parts) {
        assertThatThrownBy(assertion).isInstanceOf(AssertionError.class).hasMessageContainingAll(parts);
    }
}
