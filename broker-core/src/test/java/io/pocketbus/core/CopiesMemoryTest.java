package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A topic's copies stay within the memory budget when they are made long after the send was let in. */
class CopiesMemoryTest {
    private static final long BUDGET = 4 << 20;
    private static final Instant DUE = Instant.EPOCH.plusSeconds(1);

    private final VirtualTime time = VirtualTime.startingAt(Instant.EPOCH);
    private final Pocketbus bus =
            Pocketbus.builder().time(time).memoryBudget(BUDGET).build();
    private final ServiceBusAdministrationClient admin = bus.admin();
    private final ServiceBusClient client = bus.client();
    private final ServiceBusSender sender = client.getTopicSender("events");

    @BeforeEach
    void createTopic() {
        admin.createTopic("events");
    }

    @AfterEach
    void close() {
        bus.close();
    }

    @Test
    void activationWaitsForRoomWhenSubscriptionsWereAddedAfterTheSendAndLosesNothing() {
        sender.scheduleMessages(messages(1000), DUE);
        subscribe(50);

        time.advance(Duration.ofSeconds(1));

        assertThat(bus.memoryUsed()).isLessThanOrEqualTo(BUDGET + BUDGET / 8);
        assertThat(scheduled()).isPositive();
        List<String> first = new ArrayList<>();
        for (int round = 0; round < 20; round++) {
            drain("s0").forEach(message -> first.add(message.bodyAsString()));
            IntStream.range(1, 50).forEach(i -> drain("s" + i));
        }
        assertThat(first)
                .isEqualTo(IntStream.range(0, 1000).mapToObj(String::valueOf).toList());
    }

    @Test
    void aBudgetThatIsFullOfScheduledMessagesDoesNotJam() {
        admin.createSubscription("events", "s0");
        admin.updateRule("events", "s0", "$Default", new FalseRuleFilter());
        fill(() -> sender.scheduleMessages(messages(1), DUE));
        long waiting = scheduled();
        admin.updateRule("events", "s0", "$Default", new TrueRuleFilter());

        time.advance(Duration.ofSeconds(1));

        assertThat(drain("s0")).hasSize((int) waiting);
    }

    @Test
    void deletingTheSubscriptionsLetsActivationGoOn() {
        sender.scheduleMessages(messages(1000), DUE);
        subscribe(50);
        time.advance(Duration.ofSeconds(1));

        IntStream.range(1, 50).forEach(i -> admin.deleteSubscription("events", "s" + i));

        assertThat(scheduled()).isZero();
        assertThat(drain("s0")).hasSize(1000);
    }

    @Test
    void theCopiesOfACommitWaitForRoomInOrder() {
        ServiceBusTransaction transaction = client.beginTransaction();
        sender.sendMessages(messages(100), transaction);
        subscribe(400);

        transaction.commit();

        assertThat(bus.memoryUsed()).as("all the copies would take 7 MB more").isLessThanOrEqualTo(BUDGET + BUDGET / 6);
        assertThat(scheduled()).isPositive();
        IntStream.range(1, 400).forEach(i -> admin.deleteSubscription("events", "s" + i));
        assertThat(drain("s0"))
                .extracting(ServiceBusReceivedMessage::bodyAsString)
                .isEqualTo(IntStream.range(0, 100).mapToObj(String::valueOf).toList());
    }

    @Test
    void waitingForRoomDoesNotLengthenATimeToLive() {
        holdUpBriefMessages(bus);

        IntStream.range(1, 400).forEach(i -> admin.deleteSubscription("events", "s" + i));

        assertOnlyTheLastingOneIsLeft(bus);
    }

    @Test
    void waitingForRoomInADisabledTopicDoesNotLengthenATimeToLive() {
        holdUpBriefMessages(bus);

        admin.updateTopic(
                "events", TopicOptions.builder().status(EntityStatus.DISABLED).build());
        IntStream.range(1, 400).forEach(i -> admin.deleteSubscription("events", "s" + i));
        admin.updateTopic("events", TopicOptions.defaults());

        assertOnlyTheLastingOneIsLeft(bus);
    }

    @Test
    void waitingForRoomAcrossARestartDoesNotLengthenATimeToLive(@TempDir Path directory) {
        Pocketbus.Builder durable = Pocketbus.builder().time(time).storage(directory);
        try (Pocketbus before = durable.memoryBudget(BUDGET).build()) {
            before.admin().createTopic("events");
            holdUpBriefMessages(before);
        }

        try (Pocketbus after = durable.memoryBudget(8 * BUDGET).build()) {
            assertOnlyTheLastingOneIsLeft(after);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SET a = s + s + s + s; SET b = a + a + a + a",
                "SET a = s + s; SET b = a + a; SET c = b + b",
                "SET a = (s + s) + (s + (s + s + s + s) + s)",
                "SET a = s; SET b = s; SET c = s; SET d = s; SET e = s; SET f = s; SET g = s; SET h = p('s')"
            })
    void whatActionsBuildOrRepeatCounts(String action) {
        for (int i = 0; i < 30; i++) {
            admin.createSubscription(
                    "events",
                    "s" + i,
                    SubscriptionOptions.defaults(),
                    "grow",
                    new TrueRuleFilter(),
                    new SqlRuleAction(action));
        }
        ServiceBusMessage message = ServiceBusMessage.builder()
                .applicationProperty("s", "x".repeat(8000))
                .build();

        assertThatThrownBy(() -> sender.sendMessage(message)).isInstanceOf(ServiceBusQuotaExceededException.class);
    }

    @Test
    void aDeadLetterIsForwardedThoughTheBudgetIsSpent() {
        subscribe(5);
        admin.createQueue("ballast");
        admin.createQueue(
                "orders",
                QueueOptions.builder().forwardDeadLetteredMessagesTo("events").build());
        client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("a"));
        fill(() -> client.getQueueSender("ballast").sendMessages(messages(1)));
        ServiceBusReceiver receiver = client.getQueueReceiver("orders");
        receiver.deadLetterMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));

        assertThat(drain("s0")).hasSize(1);
    }

    @Test
    void aBatchIsNotRefusedForCopiesThatItsFiltersDoNotMake() {
        for (int i = 0; i < 300; i++) {
            admin.createSubscription(
                    "events", "s" + i, SubscriptionOptions.defaults(), "own", new SqlRuleFilter("tenant = " + i), null);
        }

        sender.sendMessages(IntStream.range(0, 1_000)
                .mapToObj(i -> ServiceBusMessage.builder()
                        .applicationProperty("tenant", 7)
                        .build())
                .toList());

        assertThat(drain("s7")).hasSize(1_000);
    }

    @Test
    void aTopicThatWaitsForMemoryDoesNotJamTheTopicThatItForwardsTo() {
        admin.createTopic("first");
        SubscriptionOptions forwarding =
                SubscriptionOptions.builder().forwardTo("events").build();
        IntStream.range(0, 50).forEach(i -> admin.createSubscription("first", "s" + i, forwarding));
        subscribe(2);

        client.getTopicSender("first").sendMessages(messages(1_000));

        int received = 0;
        for (int got = 1; got > 0; received += got) {
            assertThat(bus.memoryUsed()).isLessThanOrEqualTo(BUDGET + BUDGET / 4);
            got = drain("s0").size() + drain("s1").size();
        }
        assertThat(received).isEqualTo(1_000 * 50 * 2);
    }

    /** Leaves messages that have outlived their time to live, and one that has none, waiting in the topic. */
    private void holdUpBriefMessages(Pocketbus in) {
        ServiceBusMessage brief =
                ServiceBusMessage.builder().timeToLive(Duration.ofMinutes(1)).build();
        ServiceBusClient publisher = in.client();
        ServiceBusTransaction transaction = publisher.beginTransaction();
        publisher.getTopicSender("events").sendMessages(Collections.nCopies(99, brief), transaction);
        publisher.getTopicSender("events").sendMessage(ServiceBusMessage.of("lasting"), transaction);
        IntStream.range(0, 400).forEach(i -> in.admin().createSubscription("events", "s" + i));
        transaction.commit();
        time.advance(Duration.ofMinutes(2));
        assertThat(in.figures("events").scheduled()).isGreaterThan(1);
    }

    private static void assertOnlyTheLastingOneIsLeft(Pocketbus in) {
        assertThat(in.client().getSubscriptionReceiver("events", "s0").receiveMessages(100, Duration.ZERO))
                .singleElement()
                .satisfies(message -> {
                    assertThat(message.bodyAsString()).isEqualTo("lasting");
                    assertThat(message.enqueuedTime()).isEqualTo(Instant.EPOCH);
                });
    }

    private void subscribe(int count) {
        IntStream.range(0, count).forEach(i -> admin.createSubscription("events", "s" + i));
    }

    private long scheduled() {
        return admin.getTopicRuntimeProperties("events").scheduledMessageCount();
    }

    private List<ServiceBusReceivedMessage> drain(String subscription) {
        ReceiverOptions deleting = ReceiverOptions.builder()
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .build();
        return client.getSubscriptionReceiver("events", subscription, deleting).receiveMessages(100_000, Duration.ZERO);
    }

    private static void fill(Runnable send) {
        assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(i -> send.run()))
                .isInstanceOf(ServiceBusQuotaExceededException.class);
    }

    private static List<ServiceBusMessage> messages(int count) {
        return IntStream.range(0, count)
                .mapToObj(i -> ServiceBusMessage.of(String.valueOf(i)))
                .toList();
    }
}
