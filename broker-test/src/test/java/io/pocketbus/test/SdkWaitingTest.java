package io.pocketbus.test;

import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.messaging.servicebus.administration.ServiceBusAdministrationClient;
import com.azure.messaging.servicebus.models.ServiceBusReceiveMode;
import java.time.OffsetDateTime;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Waiting sees a consumer on Microsoft's SDK from the moment it is started until its handler returns. */
class SdkWaitingTest extends SdkFixture {
    @Repeated
    void aProcessorThatHasJustBeenStartedIsWaitedFor(@ForEntity("orders") io.pocketbus.ServiceBusSender orders) {
        orders.sendMessage(io.pocketbus.ServiceBusMessage.of("lamp"));
        start(processor(this::note).buildProcessorClient());

        assertThat(bus).whenIdle();
        assertThat(handled).containsExactly("lamp at 0");
        assertThat(bus).withoutWaiting().queue("orders").isEmpty();
    }

    @Repeated
    void aBacklogIsWaitedForWhateverTheModeAndConcurrency() {
        sender("orders")
                .sendMessages(IntStream.range(0, 30)
                        .mapToObj(i -> new ServiceBusMessage("" + i))
                        .toList());
        start(processor(this::note)
                .receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE)
                .disableAutoComplete()
                .maxConcurrentCalls(3)
                .buildProcessorClient());

        assertThat(bus).whenIdle();
        assertThat(handled).hasSize(30);
    }

    @Repeated
    void aSessionProcessorIsWaitedForAfterAResetTookItsSession() {
        start(sessionProcessor().buildProcessorClient());
        sendStep("a");
        assertThat(bus).whenIdle();

        bus.reset();
        sendStep("b");

        assertThat(bus).whenIdle();
        assertThat(handled).containsExactly("a at 0", "b at 0");
    }

    @Repeated
    void aProcessorIsWaitedForAfterItsConnectionWasDropped(Faults faults) {
        start(processor(this::note).buildProcessorClient());
        assertThat(bus).whenIdle();

        faults.dropConnections();
        send("lamp");

        assertThat(bus).whenIdle();
        assertThat(handled).containsExactly("lamp at 0");
    }

    @Repeated
    void aHandlerThatCompletesAndThenPublishesIsWaitedFor() {
        ServiceBusSenderClient invoices = sender("invoices");
        start(processor(context -> {
                    context.complete();
                    invoices.sendMessage(new ServiceBusMessage("invoice"));
                })
                .disableAutoComplete()
                .buildProcessorClient());
        send("lamp");

        assertThat(bus).whenIdle().withoutWaiting().queue("invoices").hasBodies("invoice");
    }

    @Repeated
    void anAsynchronousSendAndReceiveAreWaitedFor() {
        closedLater(sdk.receiver().queueName("orders").buildAsyncClient())
                .receiveMessages()
                .subscribe(message -> handled.add(message.getBody().toString()), error -> {});
        closedLater(sdk.sender().queueName("orders").buildAsyncClient())
                .sendMessage(new ServiceBusMessage("lamp"))
                .subscribe();

        assertThat(bus).queue("orders").everCompleted().hasBodies("lamp");
        assertThat(handled).containsExactly("lamp");
    }

    @Repeated
    void assertionsIgnoreALockThatTheTestItselfHolds() {
        send("lamp");
        var receiver = closedLater(sdk.receiver().queueName("orders").buildClient());
        assertThat(receiver.receiveMessages(1).stream()).hasSize(1);

        assertThat(bus).whenIdle().queue("orders").hasLockedMessageCount(1);
    }

    @Repeated
    void aLoopOverABlockingReceiverOnItsOwnThreadIsWaitedFor() {
        ServiceBusReceiverClient receiver =
                closedLater(sdk.receiver().queueName("orders").buildClient());
        Thread consumer =
                new Thread(() -> receiver.receiveMessages(1, ofMinutes(10)).forEach(message -> {
                    handled.add(message.getBody().toString());
                    receiver.complete(message);
                }));
        sender("orders")
                .scheduleMessage(
                        new ServiceBusMessage("lamp"),
                        OffsetDateTime.now(time.clock()).plusMinutes(1));
        consumer.start();

        time.advance(ofMinutes(5));

        assertThat(bus)
                .withoutWaiting()
                .queue("orders")
                .everCompleted()
                .singleMessage()
                .hasDeliveryCount(0);
    }

    @Test
    void theAdministrationClientIsInjected(ServiceBusAdministrationClient admin) {
        admin.createQueue("refunds");

        assertThat(bus).queue("refunds").isEmpty();
    }
}
