package io.pocketbus.bench.features;

import static io.pocketbus.bench.features.Source.MESSAGES_IN_A_SESSION;
import static io.pocketbus.bench.measure.Tally.expect;
import static java.util.Objects.requireNonNull;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.scale.Fixture;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** What a message goes through between its send and its last settlement, where that is more than the plain way. */
final class Scripts {
    /** The time that a script lets pass, which is the shortest window of duplicate detection. */
    static final Duration A_WHILE = Duration.ofSeconds(20);

    private static final Source DEAD_LETTERS =
            Source.queue(ReceiverOptions.builder().subQueue(ServiceBusSubQueue.DEAD_LETTER));

    private Scripts() {}

    static void plain(Cell cell) {
        cell.sendAll();
        cell.deliverAll(cell::complete);
    }

    static void withoutSettling(Cell cell) {
        cell.sendAll();
        cell.deliverAll((receiver, message) -> cell.count(message));
    }

    static void abandonOnce(Cell cell) {
        cell.sendAll();
        cell.deliver(Source.QUEUE, 2 * cell.size(), (receiver, message) -> {
            if (message.deliveryCount() == 0) {
                cell.calls.abandon(receiver, message);
            } else {
                cell.complete(receiver, message);
            }
        });
    }

    static void deadLetter(Cell cell) {
        cell.sendAll();
        cell.deliverAll(cell.calls::deadLetter);
        cell.deliver(DEAD_LETTERS, cell.size(), cell::complete);
    }

    static void defer(Cell cell) {
        cell.sendAll();
        LongStream.Builder deferred = LongStream.builder();
        cell.deliverAll((receiver, message) -> {
            cell.calls.defer(receiver, message);
            deferred.add(message.sequenceNumber());
        });
        try (ServiceBusReceiver receiver = Source.QUEUE.receiver(cell.client)) {
            deferred.build()
                    .forEach(number ->
                            cell.complete(receiver, Fixture.only(cell.calls.receiveDeferred(receiver, number))));
        }
    }

    static void schedule(Cell cell) {
        Instant due = cell.time().now().plus(A_WHILE);
        cell.sendAll(number -> cell.calls.schedule(cell.sender, cell.message(number), due));
        cell.time().advance(A_WHILE);
        cell.deliverAll(cell::complete);
    }

    static void outliveSome(Cell cell) {
        cell.sendAll();
        cell.time().advance(A_WHILE.plusSeconds(1));
        cell.deliverAll(cell::complete);
    }

    static void renewLock(Cell cell) {
        cell.sendAll();
        cell.deliverAll((receiver, message) -> {
            cell.calls.renewLock(receiver, message);
            cell.complete(receiver, message);
        });
    }

    static void peekFirst(Cell cell) {
        cell.sendAll();
        try (ServiceBusReceiver receiver = Source.QUEUE.receiver(cell.client)) {
            for (int i = 0; i < cell.size(); i++) {
                expect(i, PocketbusBroker.numberOf(Fixture.only(cell.calls.peek(receiver))), "the number peeked");
            }
        }
        cell.deliverAll(cell::complete);
    }

    /** The state counts a session's messages, which shows their order; the last one clears it. */
    static void keepState(Cell cell) {
        cell.sendAll();
        cell.deliverAll((receiver, message) -> {
            ServiceBusSession session = requireNonNull(receiver.session());
            byte[] state = cell.calls.getState(session);
            int seen = state == null || state.length == 0 ? 0 : state[0];
            expect(seen, PocketbusBroker.numberOf(message) % MESSAGES_IN_A_SESSION, "the place in the session");
            cell.calls.setState(session, seen + 1 == MESSAGES_IN_A_SESSION ? null : new byte[] {(byte) (seen + 1)});
            cell.complete(receiver, message);
        });
    }

    static void sendTwice(Cell cell) {
        cell.sendAll(number -> {
            cell.calls.send(cell.sender, cell.message(number));
            cell.calls.send(cell.sender, cell.message(number));
        });
        cell.deliverAll(cell::complete);
        cell.time().advance(A_WHILE);
    }

    static void transact(Cell cell) {
        cell.sendAll(
                number -> commit(cell, transaction -> cell.calls.send(cell.sender, cell.message(number), transaction)));
        cell.deliverAll((receiver, message) -> {
            commit(cell, transaction -> cell.calls.complete(receiver, message, transaction));
            cell.count(message);
        });
    }

    private static void commit(Cell cell, Consumer<ServiceBusTransaction> work) {
        try (ServiceBusTransaction transaction = cell.client.beginTransaction()) {
            work.accept(transaction);
            cell.calls.commit(transaction);
        }
    }
}
