package io.pocketbus.test;

import static io.pocketbus.test.Messages.message;
import static io.pocketbus.test.Messages.process;
import static io.pocketbus.test.Messages.send;
import static io.pocketbus.test.Messages.take;
import static io.pocketbus.test.PocketbusAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusConnectionException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusServerBusyException;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@PocketbusTest(
        queues = "orders",
        subscriptions = {"events/audit", "events/mail"})
class CallFaultsTest {
    private final Pocketbus bus;
    private final ServiceBusClient client;
    private final ServiceBusSender sender;
    private final ServiceBusReceiver receiver;
    private final Faults faults;

    CallFaultsTest(Pocketbus bus, ServiceBusClient client, Faults faults) {
        this.bus = bus;
        this.client = client;
        this.faults = faults;
        sender = client.getQueueSender("orders");
        receiver = client.getQueueReceiver("orders");
    }

    @Test
    void faultsStrikeInOrderAndThenStop() {
        faults.failNext(2, Operation.SEND, Failure.SERVER_BUSY);
        Faults.of(bus).failNext(1, Operation.SEND, Failure.TIMEOUT);
        faults.failNext(1, Operation.SEND, Failure.CONNECTION);

        assertThatThrownBy(() -> send(sender, "a")).isInstanceOf(ServiceBusServerBusyException.class);
        assertThatThrownBy(() -> sender.sendMessageAsync(message("b").build()).join())
                .hasCauseInstanceOf(ServiceBusServerBusyException.class);
        assertThatThrownBy(() -> send(sender, "c")).isInstanceOf(OperationTimeoutException.class);
        assertThatThrownBy(() -> send(sender, "d")).isInstanceOf(ServiceBusConnectionException.class);
        send(sender, "e");

        assertThat(bus).queue("orders").everSent().hasBodies("e");
        assertThat(faults.injected()).hasSize(4);
    }

    @ParameterizedTest
    @EnumSource
    @WithQueue(name = "carts", requiresSession = true)
    void everyKindOfCallCanFailOnceAndThenBeMadeAgain(Operation operation, VirtualTime time) {
        send(sender, "a");
        ServiceBusReceivedMessage held = take(receiver);
        List<Long> scheduled = sender.scheduleMessages(
                List.of(message("b").build()), time.now().plusSeconds(9));
        ServiceBusSession session = client.getQueueReceiver(
                        "carts", ReceiverOptions.builder().sessionId("ann").build())
                .session();
        Runnable call = switch (operation) {
            case SEND -> () -> send(sender, "c");
            case CANCEL_SCHEDULED -> () -> sender.cancelScheduledMessages(scheduled);
            case RECEIVE -> () -> receiver.receiveMessages(1, Duration.ZERO);
            case PEEK -> () -> receiver.peekMessages(1);
            case COMPLETE -> () -> receiver.completeMessage(held);
            case ABANDON -> () -> receiver.abandonMessage(held);
            case DEFER -> () -> receiver.deferMessage(held);
            case DEAD_LETTER -> () -> receiver.deadLetterMessage(held);
            case RENEW_LOCK -> () -> receiver.renewMessageLock(held);
            case ACCEPT_SESSION ->
                () -> client.getQueueReceiver(
                        "carts", ReceiverOptions.builder().sessionId("bob").build());
            case SESSION_STATE -> () -> session.setState(new byte[1]);
            case COMMIT ->
                () -> {
                    ServiceBusTransaction transaction = client.beginTransaction();
                    receiver.completeMessage(held, transaction);
                    transaction.commit();
                };
        };
        faults.failNext(1, operation, Failure.SERVER_BUSY);

        assertThatThrownBy(call::run)
                .isInstanceOf(ServiceBusServerBusyException.class)
                .hasMessageContaining(operation.name());
        assertThat(bus).queue("orders").hasBodies("a", "b").hasLockedMessageCount(1);
        call.run();
    }

    @Test
    void anAimedFaultSparesOtherEntities() {
        ServiceBusReceiver audit = client.getSubscriptionReceiver("events", "audit");
        ServiceBusReceiver mail = client.getSubscriptionReceiver("events", "mail");
        faults.on("Events/subscriptions/AUDIT").failNext(1, Operation.PEEK, Failure.TIMEOUT);

        receiver.peekMessages(1);
        mail.peekMessages(1);
        assertThatThrownBy(() -> audit.peekMessages(1)).isInstanceOf(OperationTimeoutException.class);

        faults.on("events").failNext(1, Operation.PEEK, Failure.TIMEOUT);
        receiver.peekMessages(1);
        assertThatThrownBy(() -> mail.peekMessages(1)).isInstanceOf(OperationTimeoutException.class);
    }

    @Test
    @WithQueue(name = "guarded", requiresDuplicateDetection = true)
    void aRetryAfterALostAcknowledgementDoublesTheMessageUnlessDuplicatesAreDetected() {
        for (String queue : List.of("orders", "guarded")) {
            faults.loseNextSendAcknowledgements(1);
            assertThatThrownBy(() -> send(client.getQueueSender(queue), "a"))
                    .isInstanceOf(OperationTimeoutException.class);
            send(client.getQueueSender(queue), "a");
        }

        assertThat(bus).queue("orders").hasBodies("a", "a");
        assertThat(bus).queue("guarded").hasBodies("a");
    }

    @Test
    void aLostCompletionLooksLikeSuccessAndTheMessageReturnsWithItsLocksEnd(VirtualTime time) {
        send(sender, "a");
        faults.loseNextCompletions(1);

        receiver.completeMessage(take(receiver));
        time.advance(Duration.ofMinutes(1));

        assertThat(take(receiver)).hasBody("a").hasDeliveryCount(1);
    }

    @Test
    void resettingOrClearingForgetsFaultsAndNewOnesStillWork() {
        faults.failNext(1, Operation.SEND, Failure.TIMEOUT);
        bus.reset();
        send(sender, "a");
        faults.chaos(1, 7);
        faults.clear();
        send(sender, "b");
        assertThat(faults.injected()).isEmpty();

        faults.failNext(1, Operation.SEND, Failure.TIMEOUT);
        assertThatThrownBy(() -> send(sender, "c")).isInstanceOf(OperationTimeoutException.class);
    }

    @Test
    void theSameSeedGivesTheSameChaos() {
        assertThat(outcomesUnderChaos(1)).isEqualTo(outcomesUnderChaos(1)).isNotEqualTo(outcomesUnderChaos(2));
    }

    private List<String> outcomesUnderChaos(long seed) {
        bus.reset();
        faults.chaos(0.5, seed);
        List<String> outcomes = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            try {
                send(sender, "a");
                outcomes.add("sent");
            } catch (ServiceBusException e) {
                outcomes.add(e.getMessage());
            }
        }
        return outcomes;
    }

    @Test
    @WithQueue(name = "orders", maxDeliveryCount = 100)
    void aProcessorLosesNoMessageUnderChaos(VirtualTime time) {
        String[] texts = IntStream.range(0, 200).mapToObj(i -> "order-" + i).toArray(String[]::new);
        send(sender, texts);
        faults.chaos(0.3, 2030);

        process(client, "orders", context -> {});
        time.advance(Duration.ofHours(1));

        assertThat(bus).hasNoMessages().queue("orders").everCompleted().hasBodiesInAnyOrder(texts);
        assertThat(String.join("\n", faults.injected()))
                .contains("RECEIVE on", "never reached the broker", "locks were lost");
    }

    @Test
    void aFaultThatCouldNeverStrikeIsRefused() {
        assertThatThrownBy(() -> faults.on("ordres")).isInstanceOf(MessagingEntityNotFoundException.class);
        assertThatThrownBy(() -> faults.loseLocks("ordres")).isInstanceOf(MessagingEntityNotFoundException.class);
        assertThatIllegalArgumentException().isThrownBy(() -> faults.loseNextCompletions(0));
        assertThatIllegalArgumentException().isThrownBy(() -> faults.chaos(Double.NaN));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> faults.on("orders").failNext(1, Operation.COMMIT, Failure.TIMEOUT));
    }
}
