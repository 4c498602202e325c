package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.spi.Handlers;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MemoryBudgetTest {
    private static final int BUDGET = 1 << 20;
    private static final int BODY = 10_000;
    private static final Duration LIFETIME = Duration.ofHours(1);

    private final VirtualTime time = VirtualTime.startingAt(OrdersFixture.START);
    private final Pocketbus bus =
            Pocketbus.builder().time(time).memoryBudget(BUDGET).build();
    private final ServiceBusSender sender = bus.client().getQueueSender("orders");
    private final ServiceBusReceiver receiver = bus.client().getQueueReceiver("orders");

    @BeforeEach
    void createQueue() {
        bus.admin()
                .createQueue(
                        "orders",
                        QueueOptions.builder()
                                .defaultMessageTimeToLive(LIFETIME)
                                .build());
    }

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    @Test
    void aSendPastTheBudgetIsRefusedWithTheRemedy() {
        assertThat(fill(sender, BODY)).isBetween(BUDGET / BODY * 9 / 10, BUDGET / BODY);
        assertThatThrownBy(() -> sender.sendMessage(message(BODY))).hasMessageContaining("memoryBudget");
    }

    @Test
    void emptyMessagesAreChargedForWhatTheyCostToHold() {
        assertThat(fill(sender, 0)).isLessThan(BUDGET / 100);
    }

    @Test
    void sendingWorksAgainOnceMessagesAreConsumed() {
        int room = fill(sender, BODY);
        receiver.receiveMessages(room, Duration.ZERO).forEach(receiver::completeMessage);
        assertThat(fill(sender, BODY)).isEqualTo(room);
    }

    @Test
    void expiredMessagesArePurgedToMakeRoomEvenInAnotherQueue() {
        int room = fill(sender, BODY);
        time.advance(LIFETIME);
        bus.admin().createQueue("other");
        assertThat(fill(bus.client().getQueueSender("other"), BODY)).isBetween(room - 1, room);
    }

    @Test
    void settlingNeverFailsOnTheBudgetThoughMessagesGrow() {
        int room = fill(sender, BODY);
        String note = "x".repeat(4000);
        receiver.receiveMessages(room, Duration.ZERO)
                .forEach(message -> receiver.abandonMessage(message, Map.of("note", note)));
        receiver.receiveMessages(room, Duration.ZERO)
                .forEach(message -> receiver.deadLetterMessage(message, note, note));
        assertThat(fill(sender, BODY)).isZero();

        var deadLetters = bus.client().getQueueReceiver("orders/$DeadLetterQueue");
        deadLetters.receiveMessages(room, Duration.ZERO).forEach(deadLetters::completeMessage);
        assertThat(fill(sender, BODY)).isEqualTo(room);
    }

    @Test
    void pastTheCeilingASettlementMovesItsMessageWithoutGrowingIt() {
        int room = fill(sender, 0);
        String note = "x".repeat(1_000);
        var messages = receiver.receiveMessages(room, Duration.ZERO);

        messages.subList(0, room / 2).forEach(message -> receiver.deferMessage(message, Map.of("note", note)));
        assertThat(bus.memoryUsed()).isLessThan(BUDGET + BUDGET / 4 + BODY);
        messages.subList(room / 2, room).forEach(message -> receiver.deadLetterMessage(message, "Broken", note));

        List<HeldMessage> deferred = bus.inspect("orders");
        assertThat(deferred).hasSize(room / 2).allMatch(held -> held.state() == ServiceBusMessageState.DEFERRED);
        assertThat(deferred.get(0).message().applicationProperties()).containsKey("note");
        assertThat(deferred.get(room / 2 - 1).message().applicationProperties()).isEmpty();
        assertThat(bus.inspect("orders/$DeadLetterQueue"))
                .hasSize(room - room / 2)
                .allSatisfy(held -> assertThat(held.message().applicationProperties())
                        .containsEntry("DeadLetterReason", "Broken")
                        .containsEntry("DeadLetterErrorDescription", "x".repeat(61) + "..."));
    }

    @Test
    void aBodyIsChargedOnceHoweverItsCopiesAreForwarded() {
        bus.admin().createTopic("events");
        SubscriptionOptions forwarding =
                SubscriptionOptions.builder().forwardTo("orders").build();
        IntStream.range(0, 50).forEach(i -> bus.admin().createSubscription("events", "s" + i, forwarding));
        long empty = bus.memoryUsed();

        bus.client().getTopicSender("events").sendMessage(message(250_000));

        assertThat(bus.memoryUsed() - empty).isBetween(250_000L, 270_000L);
        assertThat(bus.admin().getQueueRuntimeProperties("orders").sizeInBytes())
                .isGreaterThan(50 * 250_000);
        bus.purge("orders");
        assertThat(bus.memoryUsed()).isEqualTo(empty);
    }

    @Test
    void aHandlerMaySendIntoAFixedHeadroomWhenTheBudgetIsSpent() {
        fill(sender, BODY);

        boolean outer = Handlers.enter();
        try {
            assertThat(fill(sender, BODY)).isBetween(BUDGET / 16 / BODY - 1, BUDGET / 16 / BODY + 2);
        } finally {
            Handlers.exit(outer);
        }
        assertThatThrownBy(() -> sender.sendMessage(message(BODY)))
                .isInstanceOfSatisfying(
                        ServiceBusQuotaExceededException.class,
                        full -> assertThat(full.isMemoryBudget()).isTrue());
    }

    @Test
    void aListThatDoesNotFitStoresNothing() {
        int room = fill(sender, BODY);
        receiver.completeMessage(OrdersFixture.next(receiver));
        assertThrows(
                ServiceBusQuotaExceededException.class,
                () -> sender.sendMessages(List.of(message(BODY), message(BODY))));
        assertThat(bus.admin().getQueueRuntimeProperties("orders").activeMessageCount())
                .isEqualTo(room - 1);
    }

    @Test
    void purgingResettingAndDeletingGiveTheRoomBack() {
        int room = fill(sender, BODY);
        bus.purge("orders");
        assertThat(fill(sender, BODY)).isEqualTo(room);
        bus.reset();
        assertThat(fill(sender, BODY)).isEqualTo(room);
        bus.admin().deleteQueue("orders");
        createQueue();
        assertThat(fill(bus.client().getQueueSender("orders"), BODY)).isEqualTo(room);
    }

    @Test
    void scheduledMessagesAndSubscriptionsCopiesCount() {
        bus.admin().createTopic("events");
        bus.admin().createSubscription("events", "audit");
        assertThat(fill(bus.client().getTopicSender("events"), BODY)).isPositive();
        assertThrows(
                ServiceBusQuotaExceededException.class,
                () -> sender.scheduleMessage(message(2 * BODY), time.now().plus(LIFETIME)));
    }

    @Test
    void aBudgetMustBePositive() {
        assertThrows(IllegalArgumentException.class, () -> Pocketbus.builder().memoryBudget(0));
    }

    /** Sends until the budget is used up, and returns how many messages were accepted. */
    private static int fill(ServiceBusSender target, int bodySize) {
        for (int sent = 0; sent < BUDGET; sent++) {
            try {
                target.sendMessage(message(bodySize));
            } catch (ServiceBusQuotaExceededException full) {
                return sent;
            }
        }
        throw new AssertionError("The budget never ran out.");
    }

    private static ServiceBusMessage message(int bodySize) {
        return ServiceBusMessage.of(new byte[bodySize]);
    }
}
