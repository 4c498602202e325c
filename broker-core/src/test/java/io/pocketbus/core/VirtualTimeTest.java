package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.MessageContext;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VirtualTimeTest extends OrdersFixture {
    @Test
    void timeMovesOnlyWhenToldAndItsClockFollows() {
        Clock clock = time.clock();
        Clock elsewhere = clock.withZone(ZoneOffset.ofHours(2));
        assertThat(receiver.receiveMessages(1, Duration.ofMillis(10))).isEmpty();
        assertThat(time.now()).isEqualTo(START);

        time.advance(HOUR.plusNanos(1));
        assertThat(List.of(time.now(), clock.instant(), elsewhere.instant()))
                .containsOnly(START.plus(HOUR).plusNanos(1));
    }

    @Test
    void timeCannotGoBackOrBeyondItsRange() {
        assertThrows(IllegalArgumentException.class, () -> time.advance(Duration.ofNanos(-1)));
        assertThrows(IllegalArgumentException.class, () -> time.advance(Duration.ofDays(365 * 1000)));
        assertThat(time.now()).isEqualTo(START);
    }

    @Test
    void aJumpStopsAtEachDeadline() {
        send("a");
        next(receiver);
        var second = receiver.receiveMessagesAsync(1, HOUR);
        var third = receiver.receiveMessagesAsync(1, HOUR);
        time.advance(HOUR);

        assertThat(only(second.join()).lockedUntil()).isEqualTo(START.plus(Duration.ofMinutes(2)));
        assertThat(only(third.join()).lockedUntil()).isEqualTo(START.plus(Duration.ofMinutes(3)));
        assertThat(next(receiver).deliveryCount()).isEqualTo(3);
    }

    @Test
    void aLockThatEndsAtTheInstantOfATimeOutIsStillDelivered() {
        send("a");
        next(receiver);
        var waiting = receiver.receiveMessagesAsync(1, MINUTE);
        time.advance(MINUTE);
        assertThat(waiting).isDone();
        assertThat(waiting.join()).hasSize(1);
    }

    @Test
    void renewalsKeepUpWithAJump() {
        send("a");
        var message = next(receiver);
        try (AutoLockRenewer renewer = new AutoLockRenewer(HOUR.multipliedBy(2))) {
            renewer.register(receiver, message);
            time.advance(HOUR);
            receiver.completeMessage(message);
        }
        assertThat(counts().totalMessageCount()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 7, 3600})
    void oneJumpOfAnHourEqualsManySmallOnes(int jumps) {
        List<Instant> deliveries = new CopyOnWriteArrayList<>();
        send("never settled");
        try (var processor = process(context -> deliveries.add(time.now()))) {
            processor.start();
            for (int i = 0; i < jumps; i++) {
                time.advance(HOUR.dividedBy(jumps));
            }
        }

        assertThat(deliveries)
                .containsExactlyElementsOf(IntStream.range(0, 10)
                        .mapToObj(i -> START.plus(MINUTE.multipliedBy(i)))
                        .toList());
        assertThat(counts().deadLetterMessageCount()).isEqualTo(1);
    }

    @Test
    void aHandlerMayAdvanceTimeToBeSlow() {
        List<Integer> deliveryCounts = new CopyOnWriteArrayList<>();
        send("a");
        try (var processor = process(context -> {
            deliveryCounts.add(context.message().deliveryCount());
            if (deliveryCounts.size() == 1) {
                time.advance(MINUTE);
            }
        })) {
            processor.start();
            await().pollDelay(Duration.ZERO).until(() -> deliveryCounts.size() == 2);
        }
        assertThat(deliveryCounts).containsExactly(0, 1);
        assertThat(time.now()).isEqualTo(START.plus(MINUTE));
    }

    @Test
    void aHandlerThatIsBlockedElsewhereIsPassed() {
        time.blockedHandlerWait(Duration.ofMillis(50));
        CompletableFuture<Void> entered = new CompletableFuture<>();
        CompletableFuture<Void> gate = new CompletableFuture<>();
        send("a");
        try (var processor = process(context -> {
            entered.complete(null);
            gate.join();
        })) {
            processor.start();
            entered.join();
            try {
                // Were it waited for at every jump, this would outlast the test's time-out.
                for (int i = 0; i < 3600; i++) {
                    time.advance(Duration.ofSeconds(1));
                }
                assertThat(next(receiver).deliveryCount()).isEqualTo(1);
            } finally {
                gate.complete(null);
            }
        }
    }

    @Test
    void aProcessorThatWasPassedIsWaitedForAgainOnceItGoesOn() {
        CompletableFuture<Void> gate = new CompletableFuture<>();
        CompletableFuture<Void> wentOn = new CompletableFuture<>();
        send("blocks");
        IntStream.range(0, 5000).forEach(i -> send("quick"));
        try (var processor = process(context -> {
            if (context.message().bodyAsString().equals("blocks")) {
                gate.join();
            } else {
                wentOn.complete(null);
            }
            context.complete();
        })) {
            processor.start();
            time.blockedHandlerWait(Duration.ofMillis(50)).advance(Duration.ZERO);
            gate.complete(null);
            wentOn.join();

            time.blockedHandlerWait(MINUTE).advance(Duration.ZERO);
            assertThat(bus.count(BrokerEvent.Kind.COMPLETED)).isEqualTo(5001);
        }
    }

    @Test
    void namespacesCanShareOneTime() {
        try (Pocketbus other = Pocketbus.builder().time(time).build()) {
            other.admin().createQueue("orders");
            other.client().getQueueSender("orders").scheduleMessage(ServiceBusMessage.of("b"), START.plus(MINUTE));
            var waiting = other.client().getQueueReceiver("orders").receiveMessagesAsync(1, HOUR);
            time.advance(MINUTE);
            assertThat(waiting.join()).hasSize(1);
        }

        send("a");
        next(receiver);
        var waiting = receiver.receiveMessagesAsync(1, HOUR);
        time.advance(MINUTE);
        assertThat(waiting.join()).as("after the other namespace closed").hasSize(1);
    }

    /** A processor that neither settles nor renews. */
    private ServiceBusProcessor process(ProcessorHandler<MessageContext> handler) {
        return client.getQueueProcessor(
                "orders",
                ProcessorOptions.builder()
                        .onMessage(handler)
                        .onError(context -> {})
                        .autoCompleteMessages(false)
                        .maxAutoLockRenewalDuration(Duration.ZERO)
                        .build());
    }
}
