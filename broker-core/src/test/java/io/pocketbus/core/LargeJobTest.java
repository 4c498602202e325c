package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.ClientOptions;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.behaviour.Proves;
import io.pocketbus.core.BrokerEvent.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A job that is too large to do at one go lets other entities carry on, and still looks instant to its own. */
@Timeout(60)
class LargeJobTest {
    private static final int MANY = 5_000;
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration HOUR = Duration.ofHours(1);
    private static final Instant DUE = START.plus(MINUTE);
    private static final List<String> IDS =
            IntStream.range(0, MANY).mapToObj(i -> "m" + i).toList();
    private static final QueueOptions SESSIONS =
            QueueOptions.builder().requiresSession(true).build();

    private final VirtualTime time = VirtualTime.startingAt(START);
    private final Pocketbus bus = Pocketbus.builder().time(time).trace(true).build();
    private final ServiceBusClient client = bus.client();

    @BeforeEach
    void createQueues() {
        bus.admin().createQueue("big");
        bus.admin().createQueue("other");
    }

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void aCallOnAnotherQueueDoesNotWaitForIt() {
        scheduleMany("big");
        time.advance(MINUTE);

        send("other", "meanwhile");

        List<BrokerEvent> events = bus.history().events();
        assertThat(events.get(events.size() - 1).kind()).isEqualTo(Kind.ACTIVATED);
        assertThat(bus.count(Kind.ACTIVATED)).isEqualTo(MANY);
    }

    @Test
    @Proves("SCH-3")
    void messagesActivateAtTheirOwnTimeAndBeforeLaterOnes() {
        scheduleMany("big");
        time.advance(HOUR);
        send("other", "meanwhile");

        send("BIG", "later");

        List<ServiceBusReceivedMessage> received = receiveAll("big");
        assertThat(ids(received).subList(0, MANY)).isEqualTo(IDS);
        assertThat(received.subList(0, MANY))
                .allMatch(message -> message.enqueuedTime().equals(DUE));
        assertThat(received.get(MANY).enqueuedTime()).isEqualTo(START.plus(HOUR));
        assertThat(bus.history().events()).extracting(BrokerEvent::time).isSorted();
    }

    @Test
    @Proves("LCK-3")
    void anotherQueuesLaterDeadlineStillApplies() {
        scheduleMany("big");
        time.advance(Duration.ofSeconds(1));
        send("other", "held");
        ServiceBusReceiver receiver = client.getQueueReceiver("other");
        ServiceBusReceivedMessage held =
                receiver.receiveMessages(1, Duration.ZERO).get(0);

        time.advance(HOUR);

        assertThatThrownBy(() -> receiver.completeMessage(held)).isInstanceOf(MessageLockLostException.class);
    }

    @Test
    @Proves("FWD-1")
    void theQueueThatItForwardsToSeesItWhole() {
        bus.admin()
                .createQueue("source", QueueOptions.builder().forwardTo("BIG").build());
        scheduleMany("source");
        time.advance(HOUR);
        send("other", "meanwhile");

        List<ServiceBusReceivedMessage> received = receiveAll("big");

        assertThat(ids(received)).isEqualTo(IDS);
        assertThat(received).allMatch(message -> message.enqueuedTime().equals(DUE));
    }

    @Test
    @Proves("FWD-1")
    void forwardingThatIsTurnedOnMovesTheBacklogToAWaitingReceiver() {
        sendMany("big", builder -> builder);
        var waiting = client.getQueueReceiver("other").receiveMessagesAsync(MANY, HOUR);

        bus.admin().updateQueue("big", QueueOptions.builder().forwardTo("other").build());

        assertThat(ids(waiting.join())).isEqualTo(IDS);
    }

    @Test
    @Proves("SCH-1")
    void receiversThatWaitOnTwoQueuesEachGetAllOfIt() {
        scheduleMany("big");
        scheduleMany("other");
        var first = client.getQueueReceiver("big").receiveMessagesAsync(MANY, MINUTE);
        var second = client.getQueueReceiver("other").receiveMessagesAsync(MANY, MINUTE);

        time.advance(MINUTE);

        assertThat(ids(first.join())).isEqualTo(IDS);
        assertThat(ids(second.join())).isEqualTo(IDS);
    }

    @Test
    @Proves("SCH-8")
    void aTopicThatIsEnabledAgainActivatesEverything() {
        bus.admin().createTopic("news");
        bus.admin().createSubscription("news", "all");
        scheduleMany("news");
        bus.admin()
                .updateTopic(
                        "news",
                        TopicOptions.builder().status(EntityStatus.DISABLED).build());
        time.advance(HOUR);

        bus.admin().updateTopic("news", TopicOptions.defaults());

        List<ServiceBusReceivedMessage> received = receiveAll("news/Subscriptions/all");
        assertThat(ids(received)).isEqualTo(IDS);
        assertThat(received).allMatch(message -> message.enqueuedTime().equals(START.plus(HOUR)));
    }

    @Test
    @Proves({"SCH-3", "LCK-3", "TTL-6"})
    void laterDeadlinesOfTheSameQueueFollowInOrder() {
        bus.admin()
                .updateQueue(
                        "big",
                        QueueOptions.builder()
                                .deadLetteringOnMessageExpiration(true)
                                .build());
        client.getQueueSender("big")
                .sendMessage(ServiceBusMessage.builder()
                        .messageId("held")
                        .timeToLive(MINUTE.plusSeconds(2))
                        .build());
        scheduleMany("big");
        time.advance(Duration.ofSeconds(1));
        assertThat(receiveAll("big")).hasSize(1);
        time.advance(HOUR);

        send("other", "meanwhile");

        // Its lock ended a second before its time to live did, so it went back and has not been looked at since.
        assertThat(bus.inspect("big/$DeadLetterQueue")).isEmpty();
        assertThat(bus.explain("held").events()).last().satisfies(event -> {
            assertThat(event.kind()).isEqualTo(Kind.LOCK_EXPIRED);
            assertThat(event.time()).isEqualTo(DUE.plusSeconds(1));
        });
    }

    @Test
    @Proves({"LCK-3", "LCK-4"})
    void locksThatExpireTogetherAllCountOneDelivery() {
        sendMany("big", builder -> builder);
        assertThat(receiveAll("big")).hasSize(MANY);
        time.advance(HOUR);
        send("other", "meanwhile");

        List<ServiceBusReceivedMessage> again = receiveAll("big");

        assertThat(ids(again)).isEqualTo(IDS);
        assertThat(again).allMatch(message -> message.deliveryCount() == 1);
    }

    @Test
    @Proves("LCK-8")
    void anUpdateTakesAwayEveryLock() {
        sendMany("big", builder -> builder);
        assertThat(receiveAll("big")).hasSize(MANY);

        bus.admin().updateQueue("big", QueueOptions.defaults());

        assertThat(receiveAll("big")).hasSize(MANY).allMatch(message -> message.deliveryCount() == 0);
    }

    @Test
    @Proves("SES-14")
    void sessionLocksThatExpireTogetherAllComeFree() {
        bus.admin().createQueue("steps", SESSIONS);
        for (String id : IDS) {
            client.getQueueSender("steps")
                    .sendMessage(ServiceBusMessage.builder().sessionId(id).build());
            client.getQueueReceiver(
                    "steps", ReceiverOptions.builder().sessionId(id).build());
        }
        time.advance(HOUR);
        send("other", "meanwhile");

        ReceiverOptions last =
                ReceiverOptions.builder().sessionId(IDS.get(MANY - 1)).build();

        assertThat(client.getQueueReceiver("steps", last).receiveMessages(1, Duration.ZERO))
                .hasSize(1);
        assertThat(client.listQueueSessions("steps"))
                .isEqualTo(IDS.stream().sorted().toList());
    }

    @Test
    @Proves("TTL-9")
    void oneExpiredMessageTakesALongSessionWithIt() {
        bus.admin().createQueue("steps", SESSIONS);
        sendMany("steps", builder -> builder.sessionId("a"));
        client.getQueueSender("steps")
                .sendMessage(ServiceBusMessage.builder()
                        .sessionId("a")
                        .timeToLive(MINUTE)
                        .build());
        time.advance(HOUR);

        ServiceBusReceiver receiver = client.getQueueReceiver(
                "steps", ReceiverOptions.builder().sessionId("a").build());

        assertThat(receiver.receiveMessages(1, Duration.ZERO)).isEmpty();
        assertThat(bus.count(Kind.EXPIRED)).isEqualTo(MANY + 1);
    }

    @Test
    @Proves("DUP-1")
    void aLongDuplicateHistoryRunsOutWhole() {
        bus.admin()
                .createQueue(
                        "once",
                        QueueOptions.builder().requiresDuplicateDetection(true).build());
        sendMany("once", builder -> builder);
        time.advance(HOUR);
        send("other", "meanwhile");

        send("once", IDS.get(MANY - 1));

        assertThat(receiveAll("once")).hasSize(MANY + 1);
    }

    @Test
    @Proves("ENT-16")
    void anIdleQueueWithABacklogIsDeleted() {
        bus.admin()
                .createQueue(
                        "idle",
                        QueueOptions.builder()
                                .autoDeleteOnIdle(MINUTE.multipliedBy(5))
                                .build());
        sendMany("idle", builder -> builder);
        time.advance(HOUR);

        assertThatThrownBy(() -> send("idle", "late")).isInstanceOf(MessagingEntityNotFoundException.class);
        assertThat(bus.count(Kind.PURGED)).isEqualTo(MANY);
    }

    @Test
    @Proves("TXN-4")
    void aTransactionOnADeletedQueueStillTimesOut() {
        scheduleMany("big");
        var transaction = client.beginTransaction();
        client.getQueueSender("other").sendMessage(ServiceBusMessage.of("a"), transaction);
        bus.admin().deleteQueue("other");
        time.advance(HOUR);

        assertThatThrownBy(transaction::commit).hasMessageContaining("timed out");
    }

    @Test
    @Proves("TXN-7")
    void aQueueThatIdledAwayMeanwhileIsNotTheOneToSendThrough() {
        bus.admin()
                .createQueue(
                        "idle", QueueOptions.builder().autoDeleteOnIdle(HOUR).build());
        bus.admin().createQueue("third");
        ServiceBusClient via =
                bus.client(ClientOptions.builder().crossEntityTransactions(true).build());
        via.getQueueSender("idle").sendMessage(ServiceBusMessage.of("a"));
        scheduleMany("big");
        time.advance(HOUR);

        via.getQueueSender("other").sendMessage(ServiceBusMessage.of("first use that counts"));
        send("third", "held");
        ServiceBusReceiver receiver = client.getQueueReceiver("third");
        ServiceBusReceivedMessage held =
                receiver.receiveMessages(1, Duration.ZERO).get(0);

        try (var transaction = via.beginTransaction()) {
            assertThatThrownBy(() -> via.getQueueReceiver("third").completeMessage(held, transaction))
                    .hasMessageContaining("'other'");
        }
    }

    @Test
    void memoryThatItWouldFreeIsThereForAnotherQueue() {
        try (Pocketbus small =
                Pocketbus.builder().time(time).memoryBudget(2_500_000).build()) {
            small.admin()
                    .createQueue(
                            "idle",
                            QueueOptions.builder().autoDeleteOnIdle(HOUR).build());
            small.admin().createQueue("other");
            ServiceBusClient its = small.client();
            IDS.forEach(id -> its.getQueueSender("idle").sendMessage(ServiceBusMessage.of(id)));
            time.advance(HOUR);

            IntStream.range(0, 9)
                    .forEach(i -> its.getQueueSender("other").sendMessage(ServiceBusMessage.of(new byte[250_000])));

            assertThat(small.admin().getQueueRuntimeProperties("other").activeMessageCount())
                    .isEqualTo(9);
        }
    }

    @Test
    @Proves({"SND-2", "SND-5", "SCH-2"})
    void aLargeBatchReachesEverySubscriptionWholeAndGivesItsMemoryBack() {
        try (Pocketbus untraced = Pocketbus.builder().time(time).build()) {
            untraced.admin().createTopic("news");
            untraced.admin().createSubscription("news", "first");
            untraced.admin().createSubscription("news", "second");
            long empty = untraced.memoryUsed();
            List<String> sent = IDS.subList(0, 2_000);
            var waiting =
                    untraced.client().getSubscriptionReceiver("news", "second").receiveMessagesAsync(MANY, HOUR);

            List<Long> numbers = untraced.client()
                    .getTopicSender("news")
                    .scheduleMessages(
                            sent.stream()
                                    .map(id -> ServiceBusMessage.builder()
                                            .messageId(id)
                                            .build())
                                    .toList(),
                            START);

            assertThat(numbers).hasSameSizeAs(sent).isSorted();
            assertThat(ids(waiting.join())).isEqualTo(sent);
            assertThat(untraced.purge("news")).isEqualTo(2L * sent.size());
            assertThat(untraced.memoryUsed()).isEqualTo(empty);
        }
    }

    @Test
    void inspectingAndResubmittingReachEveryMessage() {
        sendMany("big", builder -> builder);
        ServiceBusReceiver receiver = client.getQueueReceiver("big");
        receiver.receiveMessages(MANY, Duration.ZERO).forEach(receiver::deadLetterMessage);

        assertThat(bus.inspect("big/$DeadLetterQueue"))
                .extracting(held -> held.message().messageId())
                .isEqualTo(IDS);
        assertThat(bus.explain(IDS.get(MANY - 1)).copies()).hasSize(1);
        assertThat(bus.resubmitDeadLetters("big")).isEqualTo(MANY);
    }

    @Test
    void anotherThreadNeverSeesAPurgeHalfDone() {
        Set<Long> counts = new HashSet<>();
        for (int round = 0; round < 10; round++) {
            sendMany("big", builder -> builder);
            CompletableFuture<Long> purged = CompletableFuture.supplyAsync(() -> bus.purge("big"));
            do {
                counts.add(bus.admin().getQueueRuntimeProperties("big").activeMessageCount());
            } while (!purged.isDone());
            assertThat(purged.join()).isEqualTo(MANY);
            assertThat(bus.inspect("big")).isEmpty();
        }

        assertThat(counts).isSubsetOf(0L, (long) MANY);
    }

    @Test
    void aDeletedSubscriptionsManyRulesCopyNothingAndGiveTheirMemoryBack() {
        try (Pocketbus untraced = Pocketbus.builder().time(time).build()) {
            untraced.admin().createTopic("news");
            long empty = untraced.memoryUsed();
            untraced.admin().createSubscription("news", "picky");
            IDS.forEach(id -> untraced.admin()
                    .createRule(
                            "news",
                            "picky",
                            id,
                            CorrelationRuleFilter.builder().messageId(id).build()));

            untraced.admin().deleteSubscription("news", "picky");
            untraced.client()
                    .getTopicSender("news")
                    .sendMessage(ServiceBusMessage.builder()
                            .messageId(IDS.get(MANY - 1))
                            .build());

            assertThat(untraced.count(Kind.COPIED)).isZero();
            assertThat(untraced.memoryUsed()).isEqualTo(empty);
        }
    }

    private void scheduleMany(String entity) {
        sendMany(entity, builder -> builder.scheduledEnqueueTime(DUE));
    }

    private void sendMany(String entity, UnaryOperator<ServiceBusMessage.Builder> settings) {
        try (var sender = client.getQueueSender(entity)) {
            IDS.forEach(id -> sender.sendMessage(
                    settings.apply(ServiceBusMessage.builder().messageId(id)).build()));
        }
    }

    private void send(String entity, String id) {
        client.getQueueSender(entity)
                .sendMessage(ServiceBusMessage.builder().messageId(id).build());
    }

    private List<ServiceBusReceivedMessage> receiveAll(String entity) {
        return client.getQueueReceiver(entity).receiveMessages(2 * MANY, Duration.ZERO);
    }

    private static List<String> ids(List<ServiceBusReceivedMessage> messages) {
        return messages.stream().map(ServiceBusReceivedMessage::messageId).toList();
    }
}
