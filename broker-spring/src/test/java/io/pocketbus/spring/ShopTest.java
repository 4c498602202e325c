package io.pocketbus.spring;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.ForEntity;
import io.pocketbus.test.Operation;
import io.pocketbus.test.WithQueue;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.jms.core.JmsTemplate;

class ShopTest extends OnTheShop {
    @Autowired
    Pocketbus bus;

    @Autowired
    VirtualTime time;

    @Autowired
    Faults faults;

    @RepeatedTest(3)
    void theStartersProcessorAndSenderWorkOnANamespaceThatIsReset(@ForEntity("orders") ServiceBusSender orders) {
        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("shipments").hasBodies("lamp handled");
        assertThat(bus).queue("orders").isEmpty();
    }

    @Test
    void theStartersReceiverIsRedirected(
            @ForEntity("shipments") ServiceBusSender shipments, @Autowired ServiceBusReceiverClient receiver) {
        shipments.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(receiver.peekMessage().getBody()).hasToString("lamp");
    }

    @Test
    void anAnnotatedListenerAndTheTemplateAreRedirected(@ForEntity("returns") ServiceBusSender returns) {
        returns.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("refunds").hasBodies("lamp handled");
    }

    @Test
    void bothBindersAreRedirectedAndProvisionTheirEntitiesHere(@ForEntity("sales") ServiceBusSender sales) {
        sales.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("invoices").hasBodies("lamp handled");
        assertThat(bus).subscription("sales", "billing").isEmpty();
    }

    @Test
    void aJmsListenerAndTheJmsTemplateAreRedirected(@Autowired JmsTemplate jms) {
        jms.convertAndSend("questions", "price");

        assertThat(jms.receiveAndConvert("answers")).isEqualTo("price handled");
        assertThat(bus).queue("questions").isEmpty();
    }

    @Test
    void aClientBuiltFromThePropertiesOfTheApplicationIsRedirected(@Autowired Shop.Audit audit) {
        audit.sender().sendMessage(new com.azure.messaging.servicebus.ServiceBusMessage("entry"));

        assertThat(bus).queue("audit").hasBodies("entry");
    }

    @Test
    void theDialectIsTheObservedOne() {
        assertThat(bus.dialect()).isEqualTo(Dialect.OBSERVED);
    }

    @Test
    void theClockBeanIsVirtualAndKeepsItsZone(@Autowired Clock clock, @Autowired ServiceBusSenderClient shipments) {
        assertThat(clock.getZone()).isEqualTo(ZoneId.of("Asia/Kolkata"));
        assertThat(clock.instant()).isEqualTo(time.now());
        shipments.scheduleMessage(
                new com.azure.messaging.servicebus.ServiceBusMessage("later"),
                OffsetDateTime.now(clock).plusDays(1));

        time.advance(Duration.ofDays(1).minusSeconds(1));
        assertThat(bus).queue("shipments").hasActiveMessageCount(0);
        time.advance(Duration.ofSeconds(1));
        assertThat(bus).queue("shipments").hasActiveMessageCount(1);
    }

    @Test
    void aFailingListenerEndsInTheDeadLetterQueue(@ForEntity("orders") ServiceBusSender orders) {
        clerk.work = item -> {
            throw new IllegalStateException("out of stock");
        };
        orders.sendMessage(ServiceBusMessage.of("lamp"));

        assertThat(bus).queue("orders").deadLetterQueue().hasReasons("MaxDeliveryCountExceeded");
    }

    @Test
    void aSlowListenersLockIsRenewedOnVirtualTime(@ForEntity("orders") ServiceBusSender orders) throws Exception {
        AtomicInteger deliveries = new AtomicInteger();
        CountDownLatch begun = new CountDownLatch(1);
        clerk.work = item -> {
            deliveries.incrementAndGet();
            begun.countDown();
            time.advance(Duration.ofSeconds(90));
        };
        orders.sendMessage(ServiceBusMessage.of("lamp"));
        begun.await();

        assertThat(bus).queue("shipments").hasBodies("lamp handled");
        assertThat(deliveries).hasValue(1);
    }

    @Test
    void theSdkRetriesAFaultAtOnce(@Autowired ServiceBusSenderClient shipments) {
        faults.on("shipments").failNext(1, Operation.SEND, Failure.SERVER_BUSY);

        shipments.sendMessage(new com.azure.messaging.servicebus.ServiceBusMessage("lamp"));

        assertThat(faults.injected()).hasSize(1);
        assertThat(bus).queue("shipments").hasBodies("lamp");
    }

    @Test
    @WithQueue(name = "extra")
    void aMethodCanAddAnEntity() {
        assertThat(bus.admin().queueExists("extra")).isTrue();
    }
}
