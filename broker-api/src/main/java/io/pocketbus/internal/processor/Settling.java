package io.pocketbus.internal.processor;

import io.pocketbus.ErrorSource;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.internal.Access;
import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What becomes of a message after its handler: it is completed, abandoned, held for a retry or dead-lettered. */
final class Settling {
    private static final Access ACCESS = Access.INSTANCE;
    private static final int MOST_ERROR_CHARACTERS = 1000;
    /** Properties that grow past 64 KB dead-letter their message (DLQ-12), so near that nothing is added. */
    private static final int MOST_PROPERTY_BYTES_TO_ADD_TO = 58 * 1024;

    private final Pump pump;
    private final PrefetchingLink link;
    private final ServiceBusReceiver receiver;
    private final Run run;

    Settling(Pump pump, Source source, Run run) {
        this.pump = pump;
        this.link = source.link();
        this.receiver = source.receiver();
        this.run = run;
    }

    /**
     * Ends a transaction in which the handler settled the message, and returns the handler's failure, if it had one.
     * Returning with that settlement uncommitted is a failure: completing the message now would keep half of the
     * transaction's work and lose the rest. Without auto-complete, the application may mean to commit later.
     */
    @Nullable
    Throwable concludeTransaction(ServiceBusReceivedMessage message, @Nullable Throwable failure) {
        if (failure == null && !pump.settings.options().autoCompleteMessages()) {
            return null;
        }
        if (!ACCESS.rollBackUncommitted(message) || failure != null) {
            return failure;
        }
        return new IllegalStateException("The handler settled message '" + message.messageId() + "' in a transaction"
                + " and returned without committing it. Nothing in the transaction took effect, and the message will"
                + " be delivered again. Call commit() before the handler returns.");
    }

    /** Settles the message, unless the handler did or it has no lock. */
    void settle(ServiceBusReceivedMessage message, @Nullable Throwable failure) {
        if (receiver.receiveMode() != ServiceBusReceiveMode.PEEK_LOCK) {
            return;
        }
        try {
            if (ACCESS.outcomeOf(message) == null) {
                if (failure != null) {
                    settleFailed(message, Failures.unwrapped(failure));
                } else if (pump.settings.options().autoCompleteMessages()) {
                    receiver.completeMessage(message);
                }
            } else if (pump.deadLetterHistory != null && ACCESS.outcomeOf(message) == Outcome.ABANDON) {
                pump.deadLetterHistory.owePause(message);
            }
            if (pump.deadLetterHistory != null && ACCESS.outcomeOf(message) == Outcome.COMPLETE) {
                pump.deadLetterHistory.forget(message);
            }
        } catch (RuntimeException e) {
            if (e instanceof SessionLockLostException) {
                run.stop();
            }
            // A lost lock that made the handler fail has been reported already.
            if (!Failures.isLockLost(e) || !Failures.isLockLost(failure)) {
                pump.report(e, failure == null ? ErrorSource.COMPLETE : ErrorSource.ABANDON, message);
            }
        }
    }

    /** Makes a dead letter wait that the handler abandoned and that has come straight back, and tells whether it did. */
    boolean holdsBack(ServiceBusReceivedMessage message) {
        Retry retry = pump.retry;
        if (retry == null || pump.deadLetterHistory == null || !pump.deadLetterHistory.takeOwedPause(message)) {
            return false;
        }
        run.waiting.add(receiver, message, pause(retry, message), Map.of());
        return true;
    }

    private void settleFailed(ServiceBusReceivedMessage message, Throwable failure) {
        Retry retry = pump.retry;
        if (retry == null) {
            receiver.abandonMessage(message);
        } else if (retry.deadLetters(failure)) {
            receiver.deadLetterMessage(
                    message, failure.getClass().getName(), Failures.text(failure, Arguments.MAX_DEAD_LETTER_TEXT));
        } else {
            if (receiver.session() != null) {
                // Later messages of the session that were fetched ahead would overtake this one.
                link.releaseBuffer();
            }
            run.waiting.add(receiver, message, pause(retry, message), record(message, failure));
        }
    }

    private Duration pause(Retry retry, ServiceBusReceivedMessage message) {
        DeadLetterHistory history = pump.deadLetterHistory;
        return retry.pauseAfter(1 + (history == null ? message.deliveryCount() : history.countPause(message)));
    }

    /** Returns the properties that record the failure on the message. Only a retry that was asked for does that. */
    private Map<String, String> record(ServiceBusReceivedMessage message, Throwable failure) {
        if (pump.settings.options().retry() == null
                || ACCESS.propertiesSize(ACCESS.deliveryOf(message).message()) > MOST_PROPERTY_BYTES_TO_ADD_TO) {
            return Map.of();
        }
        return Map.of(
                Retry.LAST_ERROR_TYPE, failure.getClass().getName(),
                Retry.LAST_ERROR_MESSAGE, Failures.text(failure, MOST_ERROR_CHARACTERS));
    }
}
