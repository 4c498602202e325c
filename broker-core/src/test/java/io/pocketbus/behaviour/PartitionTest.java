package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.core.Tier;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a user can observe on a partitioned queue or topic. */
class PartitionTest extends FeatureBehaviour {
    private static final int PARTITIONS = 16;

    @BeforeEach
    void onStandard() {
        needs(Tier.STANDARD);
    }

    @OnEachKind
    @Proves("PAR-1")
    void withoutPartitioningKeysChangeNeitherOrderNorNumbers(Kind kind) {
        Entity orders = create(kind);

        List.of("a", "b", "c").forEach(key -> orders.send(keyed(key)));

        assertThat(expectAll(orders.receiver(), "a", "b", "c"))
                .extracting(ServiceBusReceivedMessage::sequenceNumber)
                .containsExactly(1L, 2L, 3L);
    }

    @OnEachKind
    @Proves({"PAR-1", "PAR-3", "PAR-5"})
    void keylessMessagesGoRoundSixteenPartitionsThatEachCountForThemselves(Kind kind) {
        Entity orders = partitioned(kind);

        IntStream.range(0, 2 * PARTITIONS).forEach(i -> orders.send("a"));

        var counters = receive(orders.receiver(), 2 * PARTITIONS).stream()
                .collect(Collectors.groupingBy(
                        PartitionTest::partition,
                        Collectors.mapping(m -> m.sequenceNumber() & 0xFFFF_FFFF_FFFFL, Collectors.toList())));
        assertThat(counters.values()).hasSize(PARTITIONS).containsOnly(List.of(1L, 2L));
    }

    @OnEachKind
    @Proves("PAR-2")
    void theKeyIsTheSessionIdOrThePartitionKeyOrWithDetectionTheMessageId(Kind kind) {
        Entity orders = sendingTo(kind, o -> o.enablePartitioning(true).requiresDuplicateDetection(true));

        orders.send(message("a").sessionId("key"));
        orders.send(message("b").partitionKey("key"));
        orders.send(message("c").messageId("key"));

        assertThat(partitions(receive(orders.receiver(), 3))).hasSize(1);
    }

    @OnEachKind
    @Proves("PAR-2")
    void withoutDetectionTheMessageIdIsNoKey(Kind kind) {
        Entity orders = partitioned(kind);

        IntStream.range(0, PARTITIONS).forEach(i -> orders.send(message("a").messageId("same")));

        assertThat(partitions(receive(orders.receiver(), PARTITIONS))).hasSizeGreaterThan(1);
    }

    @OnEachKind
    @Proves("PAR-3")
    void oneKeyKeepsItsPartitionAndItsOrder(Kind kind) {
        Entity orders = partitioned(kind);
        for (String body : List.of("1", "2", "3")) {
            orders.send(message(body).partitionKey("key"));
            orders.send("keyless");
        }

        var keyed = receive(orders.receiver(), 6).stream()
                .filter(m -> "key".equals(m.partitionKey()))
                .toList();

        assertThat(bodies(keyed)).containsExactly("1", "2", "3");
        assertThat(partitions(keyed)).hasSize(1);
    }

    @OnEachKind
    @Proves("PAR-3")
    void sendOrderIsNotKeptAcrossPartitions(Kind kind) {
        needsInProcess("Azure may keep the order by chance");
        Entity orders = partitioned(kind);
        orders.send("a", "b", "c");

        assertThat(bodies(receive(orders.receiver(), 3)))
                .containsExactlyInAnyOrder("a", "b", "c")
                .isNotEqualTo(List.of("a", "b", "c"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"a b c", "order-1 order-2 order-3", "north east south west"})
    @Proves("PAR-3")
    void sendOrderIsNotKeptAcrossKeys(String keys) {
        needsInProcess("Azure may keep the order by chance");
        Entity orders = partitioned(Kind.QUEUE);
        List<String> sent = List.of(keys.split(" "));
        sent.forEach(key -> orders.send(keyed(key)));

        assertThat(bodies(receive(orders.receiver(), sent.size())))
                .hasSameElementsAs(sent)
                .isNotEqualTo(sent);
    }

    @Test
    @Proves("PAR-3")
    void aBusyPartitionStarvesNoOther() {
        needsInProcess("Azure leaves the choice of partition open");
        Entity orders = partitioned(Kind.QUEUE);
        IntStream.range(0, PARTITIONS).forEach(i -> orders.send("waiting"));
        IntStream.range(0, 100).forEach(i -> orders.send(keyed("busy")));

        assertThat(partitions(receive(orders.receiver(), 3 * PARTITIONS))).hasSize(PARTITIONS);
    }

    @OnEachKind
    @Proves({"PAR-3", "PEEK-4"})
    void peekingReachesEveryPartition(Kind kind) {
        needsInProcess("Azure peeks one partition at a time");
        Entity orders = partitioned(kind);
        IntStream.range(0, 20).forEach(i -> orders.send("m" + i));
        var receiver = orders.receiver();

        List<String> peeked = new ArrayList<>();
        IntStream.range(0, 20).forEach(i -> peeked.addAll(bodies(receiver.peekMessages(3))));

        assertThat(peeked).hasSize(20).doesNotHaveDuplicates();
    }

    @OnEachKind
    @Proves("PAR-4")
    void aSessionIdAndAPartitionKeyMustAgree(Kind kind) {
        Entity orders = partitioned(kind);

        assertNotAllowed(() -> orders.send(message("differ").sessionId("a").partitionKey("b")));
        orders.send(message("agree").sessionId("a").partitionKey("a"));

        expect(orders.receiver(), "agree");
    }

    @OnEachKind
    @Proves({"PAR-5", "DEF-1", "SCH-4"})
    void aPartitionsNumbersServeForDeferralAndCancelling(Kind kind) {
        Entity orders = partitioned(kind);
        var receiver = orders.receiver();
        orders.send(keyed("a"));
        var message = expect(receiver, "a");
        receiver.deferMessage(message);

        orders.sender().cancelScheduledMessages(List.of(schedule(orders, keyed("b"), now().plus(SHORT))));

        assertThat(bodies(receiver.receiveDeferredMessages(List.of(message.sequenceNumber()))))
                .containsExactly("a");
        expectScheduled(orders, 0);
    }

    @Test
    @Proves({"PAR-2", "SES-10"})
    void aSessionKeepsItsOrder() {
        Entity steps = queue("steps", o -> o.enablePartitioning(true).requiresSession(true));

        sendInSession(steps, "s", "a", "b", "c");

        expectAll(nextSession(steps), "a", "b", "c");
    }

    @Test
    @Proves("PAR-6")
    void aBatchNeedsOneKeyWithSessionsOrDuplicateDetection() {
        Entity sessions = queue("sessions", o -> o.enablePartitioning(true).requiresSession(true));
        Entity detecting = queue("detecting", o -> o.enablePartitioning(true).requiresDuplicateDetection(true));
        var mixed = List.of(
                message("a").sessionId("a").build(), message("b").sessionId("b").build());
        var uniform = List.of(
                message("c").sessionId("c").build(), message("d").sessionId("c").build());

        for (Entity entity : List.of(sessions, detecting)) {
            assertNotAllowed(() -> entity.sender().sendMessages(mixed));
            entity.sender().sendMessages(uniform);
            expectCounts(entity, 2, 0);
        }
    }

    @OnEachKind
    @Proves("PAR-6")
    void otherwiseABatchMayMixKeys(Kind kind) {
        Entity orders = partitioned(kind);

        orders.sender().sendMessages(List.of(keyed("a").build(), keyed("b").build()));

        expectCounts(orders, 2, 0);
    }

    @OnEachKind
    @Proves("PAR-7")
    void aTransactionsSendsNeedTheSameKey(Kind kind) {
        Entity orders = partitioned(kind);
        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(keyed("a").build(), transaction);
            orders.sender().sendMessage(keyed("a").build(), transaction);
            transaction.commit();
        }
        try (var transaction = client().beginTransaction()) {
            orders.sender().sendMessage(keyed("a").build(), transaction);
            assertNotAllowed(() -> orders.sender().sendMessage(keyed("b").build(), transaction));
        }

        expectCounts(orders, 2, 0);
    }

    @OnEachKind
    @Proves("PAR-7")
    void aTransactionsSettlementsNeedOnePartition(Kind kind) {
        Entity orders = partitioned(kind);
        orders.send("a", "b");
        var receiver = orders.receiver();
        var held = receive(receiver, 2);
        assertThat(partitions(held)).hasSize(2);

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(held.get(0), transaction);
            assertNotAllowed(() -> receiver.completeMessage(held.get(1), transaction));
        }
    }

    @OnEachKind
    @Proves("PAR-7")
    void aTransactionCanSettleAndSendUnderOneKey(Kind kind) {
        Entity orders = partitioned(kind);
        orders.send(keyed("a"));
        var receiver = orders.receiver();

        try (var transaction = client().beginTransaction()) {
            receiver.completeMessage(expect(receiver, "a"), transaction);
            orders.sender().sendMessage(message("next").partitionKey("a").build(), transaction);
            transaction.commit();
        }

        expect(receiver, "next");
    }

    @Test
    @Proves("PAR-8")
    void aPartitionedEntityReportsSixteenTimesItsSizeAndKeepsThatThroughAnUpdate() {
        Entity orders = queue("orders", o -> o.enablePartitioning(true).maxSizeInMegabytes(5120));
        String topic = topic("events", o -> o.enablePartitioning(true));

        orders.update(o -> o.maxDeliveryCount(3));

        assertThat(admin().getQueue(orders.name()).options().maxSizeInMegabytes())
                .isEqualTo(80 * 1024);
        assertThat(admin().getTopic(topic).options().maxSizeInMegabytes()).isEqualTo(16 * 1024);
    }

    @OnEachKind
    @Proves({"PAR-3", "RCV-1"})
    void unlikeASessionAKeyDoesNotKeepItsMessagesWithOneReceiver(Kind kind) {
        Entity orders = partitioned(kind);
        orders.send(message("first").partitionKey("key"));
        orders.send(message("second").partitionKey("key"));
        expect(orders.receiver(), "first");

        var faster = orders.receiver();
        faster.completeMessage(expect(faster, "second"));

        expectCounts(orders, 1, 0);
    }

    private Entity partitioned(Kind kind) {
        return sendingTo(kind, o -> o.enablePartitioning(true));
    }

    private static ServiceBusMessage.Builder keyed(String key) {
        return message(key).partitionKey(key);
    }

    private static long partition(ServiceBusReceivedMessage message) {
        return message.sequenceNumber() >>> 48;
    }

    private static Set<Long> partitions(List<ServiceBusReceivedMessage> messages) {
        return messages.stream().map(PartitionTest::partition).collect(Collectors.toSet());
    }
}
