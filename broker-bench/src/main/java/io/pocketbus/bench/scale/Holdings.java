package io.pocketbus.bench.scale;

import static io.pocketbus.bench.contender.PocketbusBroker.numberOf;
import static io.pocketbus.bench.contender.PocketbusBroker.order;
import static io.pocketbus.bench.scale.Fixture.STEP;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;

/** The cost of one operation on a queue that holds a given number of something, and goes on holding as many. */
public final class Holdings {
    private Holdings() {}

    /** Accepts the next session, settles its message, lets it go and sends to it again. */
    public static Trial sessions(int count) {
        Fixture queue = new Fixture(QueueOptions.builder().requiresSession(true));
        for (int i = 0; i < count; i++) {
            queue.sender.sendMessage(order(i).sessionId("session-" + i).build());
        }
        ReceiverOptions anySession =
                ReceiverOptions.builder().nextAvailableSession().build();
        Sequence arrivals = new Sequence();
        return each(() -> {
            ServiceBusReceivedMessage message;
            try (ServiceBusReceiver session = queue.client.getQueueReceiver(Fixture.QUEUE, anySession)) {
                message = Fixture.next(session);
                Fixture.settle(session, message, arrivals);
            }
            queue.sender.sendMessage(order(numberOf(message) + count)
                    .sessionId(message.sessionId())
                    .build());
        });
    }

    /** Schedules a message, and receives the one that has just come due. */
    public static Trial scheduled(int count) {
        Fixture queue = new Fixture();
        ServiceBusReceiver receiver = queue.receiver();
        Instant firstDue = queue.time.now().plusMillis(1);
        for (int i = 0; i < count; i++) {
            queue.sender.scheduleMessages(List.of(order(i).build()), firstDue.plusMillis(i));
        }
        Sequence arrivals = new Sequence();
        return Trial.costOf(() -> {
            queue.time.advance(Duration.ofMillis(STEP));
            for (int i = 0; i < STEP; i++) {
                long number = arrivals.next() + count;
                queue.sender.scheduleMessages(List.of(order(number).build()), firstDue.plusMillis(number));
                Fixture.settle(receiver, Fixture.next(receiver), arrivals);
            }
            return STEP;
        });
    }

    /** Passes a new id through and has an old one dropped, while as many leave the window as enter it. */
    public static Trial rememberedIds(int count) {
        Duration window = Duration.ofMinutes(10);
        Fixture queue = new Fixture(
                QueueOptions.builder().requiresDuplicateDetection(true).duplicateDetectionHistoryTimeWindow(window));
        ServiceBusReceiver receiver = queue.receiver();
        Sequence arrivals = new Sequence();
        Runnable step = () -> {
            for (int i = 0; i < STEP; i++) {
                long number = arrivals.next();
                long repeat = Math.max(0, number - count / 2);
                queue.sender.sendMessage(order(number).messageId("id-" + number).build());
                queue.sender.sendMessage(order(repeat).messageId("id-" + repeat).build());
                Fixture.settle(receiver, Fixture.next(receiver), arrivals);
            }
            queue.time.advance(window.dividedBy(count / STEP));
        };
        while (arrivals.next() < count) {
            step.run();
        }
        return Trial.costOf(() -> {
            step.run();
            return STEP;
        });
    }

    /** Sends and defers a message, and settles by number the one deferred longest ago. */
    public static Trial deferred(int count) {
        Fixture queue = new Fixture();
        ServiceBusReceiver receiver = queue.receiver();
        Queue<Long> deferred = new ArrayDeque<>();
        Runnable defer = () -> {
            queue.send(1);
            ServiceBusReceivedMessage message = Fixture.next(receiver);
            receiver.deferMessage(message);
            deferred.add(message.sequenceNumber());
        };
        for (int i = 0; i < count; i++) {
            defer.run();
        }
        Sequence arrivals = new Sequence();
        return each(() -> {
            defer.run();
            var oldest = receiver.receiveDeferredMessages(List.of(deferred.remove()));
            Fixture.settle(receiver, Fixture.only(oldest), arrivals);
        });
    }

    /** Sends a message to the receive that has waited longest, which then waits again. */
    public static Trial waitingReceivers(int count) {
        record Waiting(ServiceBusReceiver receiver, CompletableFuture<List<ServiceBusReceivedMessage>> result) {
            Waiting(ServiceBusReceiver receiver) {
                this(receiver, receiver.receiveMessagesAsync(1, Duration.ofMinutes(5)));
            }
        }
        Fixture queue = new Fixture();
        Queue<Waiting> line = new ArrayDeque<>();
        for (int i = 0; i < count; i++) {
            line.add(new Waiting(queue.receiver()));
        }
        Sequence arrivals = new Sequence();
        return each(() -> {
            queue.send(1);
            Waiting first = line.remove();
            Fixture.settle(first.receiver(), Fixture.only(first.result().join()), arrivals);
            line.add(new Waiting(first.receiver()));
        });
    }

    /** Peeks through the whole backlog, a page at a time. */
    public static Trial peeking(int count) {
        Fixture queue = new Fixture();
        queue.send(count);
        return Trial.costOf(() -> {
            Sequence seen = new Sequence();
            try (ServiceBusReceiver receiver = queue.receiver()) {
                for (var page = receiver.peekMessages(STEP); !page.isEmpty(); page = receiver.peekMessages(STEP)) {
                    page.forEach(message -> seen.accept(numberOf(message)));
                }
            }
            Tally.expect(count, seen.next(), "the number of messages peeked");
            return count;
        });
    }

    static Trial each(Runnable operation) {
        return Trial.costOf(() -> {
            for (int i = 0; i < STEP; i++) {
                operation.run();
            }
            return STEP;
        });
    }
}
