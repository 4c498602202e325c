package io.pocketbus.examples.orders;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Faults;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.WithQueue;
import io.pocketbus.test.WithSubscription;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

@PocketbusTest(topics = "paid", dialect = Dialect.OBSERVED)
@WithQueue(name = "orders", lockDuration = "PT30S", maxDeliveryCount = 3)
class OrderServiceTest {
    private static final Order LAMP = new Order("order-7", 4_900);

    private final List<Order> charged = new CopyOnWriteArrayList<>();
    private final Payments payments = charged::add;

    @BeforeEach
    void placeAnOrder(@ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(LAMP.toMessage());
    }

    @Test
    void anOrderIsChargedAndAnnounced(Pocketbus bus, ServiceBusClient client) {
        OrderService.start(client, payments);

        assertThat(bus).whenIdle().topic("paid").everSent().hasJsonBodies(LAMP);
        assertThat(charged).containsExactly(LAMP);
    }

    @Test
    void aDeclinedOrderIsRetriedAndThenDeadLettered(Pocketbus bus, ServiceBusClient client) {
        OrderService.start(client, order -> {
            throw new IllegalStateException("The card was declined.");
        });

        assertThat(bus)
                .whenIdle()
                .queue("orders")
                .deadLetterQueue()
                .singleMessage()
                .hasJsonBody(LAMP)
                .hasDeliveryCount(3)
                .hasDeadLetterReason("MaxDeliveryCountExceeded");
        assertThat(bus).topic("paid").everSent().isEmpty();
    }

    @Test
    void aSlowHandlerLosesItsLockAndChargesAgainAndAgain(Pocketbus bus, ServiceBusClient client, VirtualTime time) {
        OrderService.start(client, takingAMinute(time), Duration.ZERO);

        assertThat(bus)
                .whenIdle()
                .queue("orders")
                .ever(BrokerEvent.Kind.LOCK_EXPIRED)
                .hasSize(3);
        assertThat(bus).queue("orders").hasDeadLetterMessageCount(1);
        assertThat(charged).containsExactly(LAMP, LAMP, LAMP);
    }

    @Test
    void renewalKeepsASlowHandlersLock(Pocketbus bus, ServiceBusClient client, VirtualTime time) {
        OrderService.start(client, takingAMinute(time), Duration.ofMinutes(5));

        assertThat(bus).whenIdle().hasNoMessages();
        assertThat(charged).containsExactly(LAMP);
    }

    private Payments takingAMinute(VirtualTime time) {
        return order -> {
            time.advance(Duration.ofMinutes(1));
            payments.charge(order);
        };
    }

    @Test
    void aLostCompletionCatchesAHandlerThatIsNotIdempotent(ServiceBusClient client, Faults faults, VirtualTime time) {
        faults.on("orders").loseNextCompletions(1);
        OrderService.start(client, payments);

        time.advance(Duration.ofSeconds(30));

        assertThat(charged).containsExactly(LAMP, LAMP);
    }

    @Test
    void aLedgerMakesTheRedeliveryHarmless(Pocketbus bus, ServiceBusClient client, Faults faults, VirtualTime time) {
        faults.on("orders").loseNextCompletions(1);
        OrderService.start(client, payments.oncePerOrder());

        time.advance(Duration.ofSeconds(30));

        assertThat(bus).queue("orders").everCompleted().singleMessage().hasDeliveryCount(1);
        assertThat(charged).containsExactly(LAMP);
    }

    @Test
    @WithSubscription(topic = "paid", name = "review", filter = "amount > 1000")
    void explainFindsAFilterThatNamesTheWrongProperty(Pocketbus bus, ServiceBusClient client) {
        OrderService.start(client, payments);

        assertThat(bus).whenIdle().subscription("paid", "review").isEmpty();
        assertThat(bus.explain("order-7").toString())
                .contains("filtered out of 'paid/Subscriptions/review'", "amount > 1000", "amount is absent");
    }

    @Test
    @WithSubscription(topic = "paid", name = "review", filter = "total > 1000")
    void theCorrectedFilterSelectsLargeOrders(Pocketbus bus, ServiceBusClient client) {
        OrderService.start(client, payments);

        assertThat(bus).whenIdle().subscription("paid", "review").hasMessageIds("order-7");
    }
}
