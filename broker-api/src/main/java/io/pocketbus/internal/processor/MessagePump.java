package io.pocketbus.internal.processor;

import static java.util.Objects.requireNonNull;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.internal.Access;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/** A plain processor's workers, which compete on one link. The link outlives a stop, so late settlements still work. */
public final class MessagePump extends Pump {
    private volatile @Nullable Source source;

    /** Creates a pump that opens nothing until its first run. */
    public MessagePump(ServiceBusClient client, EntityPath path, ProcessorSettings settings) {
        super(client, path, settings);
    }

    @Override
    public Run newRun() {
        Source opened = source;
        if (opened == null || opened.receiver().isClosed()) {
            source = sourceOn(connection.openReceiver(path, settings.options().receiveMode()));
        }
        return super.newRun();
    }

    @Override
    public void staff(Run run, int concurrency) {
        Source opened = requireNonNull(source);
        run.workers.resize(concurrency, () -> new MessageWorker(this, opened, run, lockKeeper()));
    }

    @Override
    public void afterRun() {
        requireNonNull(source).link().releaseBuffer();
    }

    @Override
    public void prefetch(int count) {
        super.prefetch(count);
        Source opened = source;
        if (opened != null) {
            opened.link().resize(prefetchCount());
        }
    }

    @Override
    public void close() {
        Source opened = source;
        if (opened != null) {
            Access.INSTANCE.closeWithoutWaiting(opened.receiver());
        }
    }
}
