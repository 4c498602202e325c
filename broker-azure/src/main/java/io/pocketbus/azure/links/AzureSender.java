package io.pocketbus.azure.links;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.servicebus.ServiceBusMessageBatch;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.azure.messages.OutgoingMessages;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.SenderLink;
import io.pocketbus.spi.Transaction;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Sends to one queue or topic. */
public final class AzureSender implements SenderLink {
    /** Premium takes single messages of up to 100 MB, but no batch of more than this. */
    private static final int LARGEST_BATCH = 1024 * 1024;

    /** How many bytes more than {@link ServiceBusMessage#sizeInBytes} the SDK may count for a message of a batch. */
    private static final int MESSAGE_OVERHEAD = 128;

    /** The share of a batch that is set aside for that overhead, which in turn limits the number of messages. */
    private static final int OVERHEAD_SHARE = 4;

    /** Room for a batch's envelope, which repeats the first message's annotations. */
    private static final int ENVELOPE = 512;

    private final SdkConnection sdk;
    private final ServiceBusSenderAsyncClient client;
    private @Nullable CompletableFuture<Limits> attached;
    private CompletableFuture<?> lastStart = CompletableFuture.allOf();

    /** Opens nothing until it is used. */
    public AzureSender(SdkConnection sdk, EntityPath path) {
        this.sdk = sdk;
        client = sdk.sender(path);
    }

    @Override
    public synchronized CompletableFuture<Limits> attach() {
        if (attached == null || attached.isCompletedExceptionally()) {
            attached = SdkConnection.start(() -> client.createMessageBatch().map(AzureSender::limitsOf));
        }
        return attached.copy();
    }

    /** Always sends a batch: the SDK splits a list that is too large, and drops a message just under the limit. */
    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        var translated = translate(messages);
        return AzureTransaction.within(
                transaction,
                context -> inOrder(() -> SdkConnection.start(() -> batchOf(translated)
                        .flatMap(batch ->
                                context == null ? client.sendMessages(batch) : client.sendMessages(batch, context)))));
    }

    /** The clients give all the messages of one call the same time. */
    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        var translated = translate(messages);
        OffsetDateTime time =
                OutgoingMessages.utc(requireNonNull(messages.get(0).scheduledEnqueueTime()));
        return AzureTransaction.within(
                transaction,
                context -> inOrder(() -> sdk.request(() -> batchOf(translated)
                        .thenMany(client.scheduleMessages(translated, time, context))
                        .collectList())));
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> sequenceNumbers, @Nullable Transaction transaction) {
        if (transaction != null) {
            throw Failures.notInSdk("cancel scheduled messages in a transaction", "Cancel them after the commit.");
        }
        return inOrder(() -> sdk.request(() -> client.cancelScheduledMessages(sequenceNumbers)));
    }

    /** The link is the connection's, and closes with it. */
    @Override
    public void close() {}

    /** Calls that wait for the link would otherwise start in any order. Once started, they overlap. */
    private synchronized <T> CompletableFuture<T> inOrder(Supplier<CompletableFuture<T>> call) {
        CompletableFuture<Limits> ready = attach();
        CompletableFuture<CompletableFuture<T>> started =
                lastStart.thenCompose(turn -> ready).thenApply(limits -> call.get());
        lastStart = started.handle((value, failure) -> true);
        return sdk.finishBeforeClosing(started.thenCompose(Function.identity()));
    }

    private Mono<ServiceBusMessageBatch> batchOf(List<com.azure.messaging.servicebus.ServiceBusMessage> messages) {
        return client.createMessageBatch().doOnNext(batch -> {
            int room = batch.getMaxSizeInBytes() - batch.getSizeInBytes();
            for (var message : messages) {
                if (!batch.tryAddMessage(message)) {
                    throw new MessageSizeExceededException("One send may carry " + room + " bytes, which message "
                            + (batch.getCount() + 1) + " of " + messages.size() + " passes, so nothing was sent. Send"
                            + " fewer or smaller messages.");
                }
            }
        });
    }

    private static List<com.azure.messaging.servicebus.ServiceBusMessage> translate(List<ServiceBusMessage> messages) {
        List<com.azure.messaging.servicebus.ServiceBusMessage> translated = new ArrayList<>(messages.size());
        messages.forEach(message -> translated.add(OutgoingMessages.toSdk(message)));
        return translated;
    }

    /** An empty batch already counts what the SDK holds in reserve. */
    private static Limits limitsOf(ServiceBusMessageBatch empty) {
        int room = empty.getMaxSizeInBytes() - empty.getSizeInBytes() - ENVELOPE;
        int batch = Math.min(room, LARGEST_BATCH - ENVELOPE);
        int overhead = batch / OVERHEAD_SHARE;
        return new Limits(room - MESSAGE_OVERHEAD, batch - overhead, overhead / MESSAGE_OVERHEAD);
    }
}
