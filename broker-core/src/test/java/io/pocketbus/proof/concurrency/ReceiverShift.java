package io.pocketbus.proof.concurrency;

import io.pocketbus.MessageLockLostException;
import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.proof.concurrency.Findings.Incident;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** The life of one receiver with random options: it polls, blocks and gives up futures until it is closed. */
final class ReceiverShift {
    private final Handling handling;
    private final Findings findings;
    private final boolean deletes = Chance.oneIn(4);
    // Closing a receiver loses what it has prefetched and deleted, here as on Azure (RCV-6).
    private final boolean prefetches = !deletes && Chance.oneIn(4);

    ReceiverShift(Handling handling, Findings findings) {
        this.handling = handling;
        this.findings = findings;
    }

    /** Works the shift, showing its receiver to somebody who may close it at any moment. */
    void run(ServiceBusClient client, Consumer<ServiceBusReceiver> show) {
        try (ServiceBusReceiver receiver = handling.source().receiver(client, options())) {
            show.accept(receiver);
            work(receiver);
        } catch (OperationTimeoutException | SessionLockLostException expected) {
            // No session was free, or this one is gone: the next shift takes another.
        } catch (ServiceBusException e) {
            if (!(e.getCause() instanceof InterruptedException)) {
                throw e;
            }
            findings.note(Incident.WAIT_INTERRUPTED);
        }
    }

    private ReceiverOptions options() {
        ReceiverOptions.Builder options = ReceiverOptions.builder()
                .receiveMode(deletes ? ServiceBusReceiveMode.RECEIVE_AND_DELETE : ServiceBusReceiveMode.PEEK_LOCK)
                .prefetchCount(prefetches ? Chance.between(1, 10) : 0)
                .maxWaitTime(Chance.millis(1, 3));
        if (handling.readsDeadLetters()) {
            options.subQueue(ServiceBusSubQueue.DEAD_LETTER);
        } else if (handling.usesSessions()) {
            options.nextAvailableSession();
        }
        return options.build();
    }

    private void work(ServiceBusReceiver receiver) {
        int emptyHanded = 0;
        try {
            for (int turn = Chance.between(1, 100); turn > 0 && emptyHanded < 2; turn--) {
                int latestFinished = handling.latestFinished(receiver);
                List<ServiceBusReceivedMessage> messages = receive(receiver, Chance.between(1, 10));
                emptyHanded += messages.isEmpty() ? 1 : 0;
                if (deletes) {
                    handling.deleted(messages, latestFinished);
                } else if (!settle(receiver, messages)) {
                    return;
                }
            }
        } catch (IllegalStateException e) {
            if (!receiver.isClosed()) {
                throw e;
            }
            findings.note(Incident.CLOSED_WHILE_IN_USE);
        }
    }

    private List<ServiceBusReceivedMessage> receive(ServiceBusReceiver receiver, int maxCount) {
        return switch (Chance.between(1, 4)) {
            case 1 -> receiver.receiveMessages(maxCount, Duration.ZERO);
            case 2 -> receiver.receiveMessages(maxCount);
            case 3 -> join(receiver.receiveMessagesAsync(maxCount));
            default -> joinOrCancel(receiver.receiveMessagesAsync(maxCount, Duration.ofMinutes(1)));
        };
    }

    private List<ServiceBusReceivedMessage> joinOrCancel(CompletableFuture<List<ServiceBusReceivedMessage>> future) {
        if (!future.isDone()) {
            Chance.pause(0, 1);
        }
        if (future.cancel(true)) {
            findings.note(Incident.FUTURE_CANCELLED);
            return List.of();
        }
        return join(future);
    }

    private static List<ServiceBusReceivedMessage> join(CompletableFuture<List<ServiceBusReceivedMessage>> future) {
        try {
            return future.join();
        } catch (CompletionException e) {
            throw (RuntimeException) e.getCause();
        }
    }

    /** Returns false if the session has to be given up to keep its order. */
    private boolean settle(ServiceBusReceiver receiver, List<ServiceBusReceivedMessage> messages) {
        long since = System.nanoTime();
        for (ServiceBusReceivedMessage message : messages) {
            try {
                if (!handling.settle(receiver, message, since) && handling.usesSessions()) {
                    return false;
                }
            } catch (MessageLockLostException e) {
                if (handling.usesSessions()) {
                    throw e;
                }
            }
        }
        return true;
    }
}
