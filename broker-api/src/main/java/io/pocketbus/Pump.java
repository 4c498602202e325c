package io.pocketbus;

import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** Where a processor's workers come from, and what they share. The processor calls it under its lifecycle lock. */
abstract class Pump {
    final ServiceBusClient client;
    final EntityPath path;
    final AbstractProcessorOptions options;
    final Scheduler scheduler;
    volatile int concurrency;
    private volatile int prefetchCount;

    Pump(ServiceBusClient client, EntityPath path, AbstractProcessorOptions options, int concurrency) {
        this.client = client;
        this.path = path;
        this.options = options;
        this.concurrency = concurrency;
        scheduler = client.connection().scheduler();
        prefetchCount = options.prefetchCount();
    }

    /** Gives the group as many workers as the concurrency asks for. */
    abstract void staff(WorkerGroup workers);

    /** Prepares for a run. */
    void open() {}

    /** Tidies up once a run's last worker has left. */
    void afterRun() {}

    /** Frees what outlives a run. */
    void close() {}

    void prefetch(int count) {
        prefetchCount = count;
    }

    final PrefetchingLink buffered(ReceiverLink link) {
        return new PrefetchingLink(link, prefetchCount, scheduler);
    }

    /** Returns a receiver that the client does not know of, so that handlers can still settle while the client closes. */
    final ServiceBusReceiver receiverOn(ReceiverLink link) {
        ReceiverOptions.Builder settings = ReceiverOptions.builder().receiveMode(options.receiveMode());
        if (options.identifier != null) {
            settings.clientIdentifier(options.identifier);
        }
        return new ServiceBusReceiver(client, path, link, settings.build());
    }

    /** Returns a keeper that reports to the error handler. */
    final LockKeeper lockKeeper(ServiceBusReceiver receiver) {
        return new LockKeeper(receiver) {
            @Override
            void renewalFailed(Renewable target, AutoLockRenewFailedException failure) {
                report(
                        Objects.requireNonNullElse(failure.getCause(), failure),
                        ErrorSource.RENEW_LOCK,
                        target instanceof ServiceBusReceivedMessage message ? message : null);
            }
        };
    }

    /** Has the keeper renew the lock for the given time, unless renewal is turned off. */
    final void keepLock(LockKeeper keeper, Renewable target, Duration allowance) {
        if (!options.maxAutoLockRenewalDuration().isZero()) {
            keeper.watch(target, allowance);
        }
    }

    final void report(Throwable failure, ErrorSource source, @Nullable ServiceBusReceivedMessage message) {
        try {
            if (source == ErrorSource.USER_CALLBACK) {
                client.connection().handlerFailed(path, message == null ? null : message.delivery(), failure);
            }
            options.onError.handle(new ErrorContext(failure, source, path.toString(), message));
        } catch (Throwable e) {
            LoggerFactory.getLogger(ServiceBusProcessor.class)
                    .warn("The error handler for '{}' threw while it was told of a failure in {}.", path, source, e);
        }
    }
}
