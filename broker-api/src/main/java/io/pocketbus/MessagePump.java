package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.PrefetchingLink;
import io.pocketbus.internal.WorkerGroup;
import io.pocketbus.spi.EntityPath;
import org.jspecify.annotations.Nullable;

/** A plain processor's workers, which compete on one link. The link outlives a stop, so late settlements still work. */
final class MessagePump extends Pump {
    private record Source(PrefetchingLink link, ServiceBusReceiver receiver) {}

    private volatile @Nullable Source source;

    MessagePump(ServiceBusClient client, EntityPath path, ProcessorOptions options) {
        super(client, path, options, options.maxConcurrentCalls());
    }

    @Override
    void open() {
        Source opened = source;
        if (opened == null || opened.receiver().isClosed()) {
            PrefetchingLink link = buffered(client.connection().openReceiver(path, options.receiveMode()));
            source = new Source(link, receiverOn(link));
        }
    }

    @Override
    void staff(WorkerGroup workers) {
        ServiceBusReceiver receiver = requireNonNull(source).receiver();
        workers.resize(concurrency, () -> new MessageWorker(this, receiver, workers));
    }

    @Override
    void afterRun() {
        requireNonNull(source).link().releaseBuffer();
    }

    @Override
    void prefetch(int count) {
        super.prefetch(count);
        Source opened = source;
        if (opened != null) {
            opened.link().resize(count);
        }
    }

    @Override
    void close() {
        Source opened = source;
        if (opened != null) {
            opened.receiver().closeNow();
        }
    }
}
