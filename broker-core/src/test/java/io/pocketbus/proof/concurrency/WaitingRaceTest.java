package io.pocketbus.proof.concurrency;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A send races with a receive that waits. However the wait ends, the message is afterwards either the caller's or in
 * the queue, uncounted.
 */
class WaitingRaceTest {
    private static final int RUNS = Integer.getInteger("race.runs", 200);

    @ParameterizedTest
    @EnumSource
    void aBlockedReceiveIsAlwaysWokenByASend(ServiceBusReceiveMode mode) {
        raceWithASend(mode, race -> race.received.addAll(race.receiver.receiveMessages(1)));
    }

    @ParameterizedTest
    @EnumSource
    void aPollThatJustMissesASendLeavesItsMessage(ServiceBusReceiveMode mode) {
        raceWithASend(mode, race -> race.received.addAll(race.receiver.receiveMessages(1, Duration.ZERO)));
    }

    @ParameterizedTest
    @EnumSource
    void cancellingAFutureLosesNothing(ServiceBusReceiveMode mode) {
        raceWithASend(mode, race -> {
            CompletableFuture<List<ServiceBusReceivedMessage>> future = race.receiver.receiveMessagesAsync(1);
            if (!future.cancel(false)) {
                race.received.addAll(future.join());
            }
        });
    }

    @ParameterizedTest
    @EnumSource
    void closingAReceiverThatWaitsLosesNothing(ServiceBusReceiveMode mode) {
        raceWithASend(mode, race -> {
            Racer blocked = start(race::receiveUnlessStopped);
            race.receiver.close();
            blocked.join();
        });
    }

    @ParameterizedTest
    @EnumSource
    void interruptingAReceiveLosesNothing(ServiceBusReceiveMode mode) {
        raceWithASend(mode, race -> {
            Racer blocked = start(race::receiveUnlessStopped);
            blocked.thread().interrupt();
            blocked.join();
        });
    }

    private static void raceWithASend(ServiceBusReceiveMode mode, Consumer<Race> rival) {
        for (int i = 0; i < RUNS; i++) {
            runOnce(mode, rival);
        }
    }

    private static void runOnce(ServiceBusReceiveMode mode, Consumer<Race> rival) {
        Race race = new Race(mode);
        Racer sender = start(race::send);
        rival.accept(race);
        sender.join();
        race.finish();
    }

    private static Racer start(Runnable work) {
        FutureTask<?> outcome = new FutureTask<>(work, null);
        Thread thread = new Thread(outcome);
        thread.start();
        return new Racer(thread, outcome);
    }

    private record Racer(Thread thread, FutureTask<?> outcome) {
        void join() {
            try {
                thread.join();
                outcome.get();
            } catch (InterruptedException | ExecutionException e) {
                throw new AssertionError(e);
            }
        }
    }

    private static final class Race {
        final Pocketbus bus = Pocketbus.builder()
                .time(VirtualTime.startingAt(Instant.EPOCH))
                .trace(false)
                .build();
        final ServiceBusReceiver receiver;
        final List<ServiceBusReceivedMessage> received = new ArrayList<>();

        Race(ServiceBusReceiveMode mode) {
            bus.admin().createQueue("orders");
            receiver = bus.client()
                    .getQueueReceiver(
                            "orders",
                            ReceiverOptions.builder().receiveMode(mode).build());
        }

        void send() {
            bus.client()
                    .getQueueSender("orders")
                    .sendMessage(ServiceBusMessage.builder().messageId("a").build());
        }

        void receiveUnlessStopped() {
            try {
                received.addAll(receiver.receiveMessages(1));
            } catch (IllegalStateException | ServiceBusException e) {
                if (!receiver.isClosed() && !Thread.interrupted()) {
                    throw e;
                }
            }
        }

        void finish() {
            received.addAll(bus.client().getQueueReceiver("orders").receiveMessages(2, Duration.ZERO));
            bus.close();
            assertEquals(1, received.size(), "deliveries");
            assertEquals(0, received.get(0).deliveryCount(), "delivery count");
        }
    }
}
