package io.pocketbus.internal.processor;

import io.pocketbus.AutoLockRenewFailedException;
import io.pocketbus.ErrorContext;
import io.pocketbus.ErrorSource;
import io.pocketbus.ProcessorHandler;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.Renewable;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.internal.Access;
import io.pocketbus.internal.LockKeeper;
import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.internal.RenewableLock;
import io.pocketbus.spi.Connection;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Where a processor's workers come from, and what they share. The processor calls it under its lifecycle lock. */
public abstract class Pump {
    /** Abandoning a dead letter puts it back at the front uncounted, so without a pause it would be all that is read. */
    private static final Retry DEAD_LETTER_PAUSES =
            Retry.exponential(Duration.ofSeconds(1), Duration.ofMinutes(10)).withMaxWaitingMessages(10_000);

    final Connection connection;
    final EntityPath path;
    final ProcessorSettings settings;
    final Scheduler scheduler;
    final HandlerThreads threads = new HandlerThreads();
    /** Null if a message whose handler threw is abandoned at once. */
    final @Nullable Retry retry;
    /** Null unless a dead-letter queue is read. */
    final @Nullable DeadLetterHistory deadLetterHistory;

    private final ServiceBusClient client;
    private volatile int prefetchCount;

    Pump(ServiceBusClient client, EntityPath path, ProcessorSettings settings) {
        this.client = client;
        this.path = path;
        this.settings = settings;
        connection = Access.INSTANCE.connectionOf(client);
        scheduler = connection.scheduler();
        prefetchCount = settings.options().prefetchCount();
        Retry chosen = settings.options().retry();
        if (path.subQueue() == null) {
            retry = chosen;
            deadLetterHistory = null;
        } else if (chosen != null && !chosen.deadLetterOn().isEmpty()) {
            throw new IllegalArgumentException("The messages of '" + path + "' are dead letters already, and cannot be"
                    + " dead-lettered again. Give this processor a Retry without withDeadLetterOn.");
        } else {
            retry = Objects.requireNonNullElse(chosen, DEAD_LETTER_PAUSES);
            deadLetterHistory = new DeadLetterHistory((int) Math.min(2L * retry.maxWaitingMessages(), 1 << 30));
        }
    }

    /** Prepares a run, which has no workers until {@link #staff}. */
    public Run newRun() {
        return new Run(this, retry == null ? 1 : retry.maxWaitingMessages());
    }

    /** Starts or dismisses workers until the run has as many as the concurrency asks for. */
    public abstract void staff(Run run, int concurrency);

    /** Tidies up once a run has finished. */
    public void afterRun() {}

    /** Frees what outlives a run. */
    public void close() {}

    /** Changes how many messages are fetched ahead. */
    public void prefetch(int count) {
        prefetchCount = count;
    }

    /** Interrupts the running handlers. Their locks are no longer renewed, and their messages go back when they end. */
    public final void interruptHandlers() {
        threads.interruptAll();
    }

    /** Returns the path of what is read. */
    public final EntityPath path() {
        return path;
    }

    /** Returns the name that was chosen for the processor, or else the entity's path. */
    public final String identifier() {
        return Objects.requireNonNullElse(settings.identifier(), path.toString());
    }

    /** Makes a receiver that the client does not know of, so that handlers can still settle while the client closes. */
    final Source sourceOn(ReceiverLink opened) {
        PrefetchingLink link =
                new PrefetchingLink(opened, settings.options().receiveMode(), prefetchCount(), scheduler);
        ReceiverOptions.Builder options =
                ReceiverOptions.builder().receiveMode(settings.options().receiveMode());
        if (settings.identifier() != null) {
            options.clientIdentifier(settings.identifier());
        }
        return new Source(link, Access.INSTANCE.newReceiver(client, path, link, options.build()));
    }

    /** Returns the lock that a message depends on: its session's if it is received in one, or else its own. */
    static RenewableLock lockCovering(ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        Renewable session = receiver.session();
        return Access.INSTANCE.lockOf(receiver, session == null ? message : session);
    }

    /** Returns a keeper that reports a failed renewal to the error handler. */
    final LockKeeper lockKeeper() {
        return lockKeeper(() -> {});
    }

    /** As {@link #lockKeeper()}, running {@code onFailure} first. */
    final LockKeeper lockKeeper(Runnable onFailure) {
        return new LockKeeper(scheduler) {
            @Override
            protected boolean isWanted() {
                return !threads.wereInterrupted();
            }

            @Override
            protected void renewalFailed(Renewable target, AutoLockRenewFailedException failure) {
                onFailure.run();
                report(
                        Objects.requireNonNullElse(failure.getCause(), failure),
                        ErrorSource.RENEW_LOCK,
                        target instanceof ServiceBusReceivedMessage message ? message : null);
            }
        };
    }

    /** Has the keeper renew the lock for the given time, or not at all if renewal is turned off. */
    final void keepLock(LockKeeper keeper, RenewableLock lock, Duration allowance) {
        if (settings.options().maxAutoLockRenewalDuration().isZero()) {
            keeper.unwatch();
        } else {
            keeper.watch(lock, allowance);
        }
    }

    /** Has the keeper renew the lock for as long as one call of a handler is allowed. */
    final void keepLockForHandler(LockKeeper keeper, RenewableLock lock) {
        keepLock(keeper, lock, settings.options().maxAutoLockRenewalDuration());
    }

    /** Tells the back end and the error handler that one of the application's handlers failed. */
    final void handlerFailed(Throwable failure, @Nullable ServiceBusReceivedMessage message) {
        tellBackEnd(failure, message);
        report(failure, ErrorSource.USER_CALLBACK, message);
    }

    final void report(Throwable failure, ErrorSource source, @Nullable ServiceBusReceivedMessage message) {
        ProcessorHandler<ErrorContext> onError = settings.onError();
        if (onError == null) {
            String subject = message == null
                    ? ""
                    : " on message " + message.sequenceNumber() + ", delivery count " + message.deliveryCount();
            log().warn("The processor of '{}' failed in {}{}.", path, source, subject, failure);
            return;
        }
        try {
            onError.handle(Access.INSTANCE.newErrorContext(failure, source, path.toString(), message));
        } catch (Throwable e) {
            tellBackEnd(e, message);
            log().warn("The error handler for '{}' threw while it was told of a failure in {}.", path, source, e);
        }
    }

    private void tellBackEnd(Throwable failure, @Nullable ServiceBusReceivedMessage message) {
        try {
            connection.handlerFailed(path, message == null ? null : Access.INSTANCE.deliveryOf(message), failure);
        } catch (RuntimeException e) {
            log().debug("The back end of '{}' could not note a handler's failure.", path, e);
        }
    }

    /** A stop would lose what was deleted into the buffer, if the back end cannot take it back. */
    final int prefetchCount() {
        boolean locks = settings.options().receiveMode() == ServiceBusReceiveMode.PEEK_LOCK;
        return locks || connection.canRelease() ? prefetchCount : 0;
    }

    private static Logger log() {
        return LoggerFactory.getLogger(ServiceBusProcessor.class);
    }
}
