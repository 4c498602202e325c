package io.pocketbus.azure.links;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.servicebus.ServiceBusMessageBatch;
import com.azure.messaging.servicebus.ServiceBusSenderAsyncClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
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
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Sends to one queue or topic. */
public final class AzureSender implements SenderLink {
    /** Premium takes single messages of up to 100 MB, but no batch of more than this. */
    private static final int LARGEST_BATCH = 1024 * 1024;

    private static final int MOST_IN_BATCH = 4500;

    /** The empty sections and the wrapping that the SDK adds to each message, beyond its {@code sizeInBytes()}. */
    private static final int MESSAGE_OVERHEAD = 80;

    /** Room for a batch's envelope, which repeats the first message's ids. */
    private static final int ENVELOPE = 1024;

    private final SdkConnection sdk;
    private final ServiceBusSenderAsyncClient client;

    /** Opens nothing until it is used. */
    public AzureSender(SdkConnection sdk, EntityPath path) {
        this.sdk = sdk;
        client = sdk.sender(path);
    }

    @Override
    public CompletableFuture<Limits> attach() {
        return sdk.start(() -> client.createMessageBatch().map(AzureSender::limitsOf));
    }

    /** Always sends a batch: the SDK would split a list that is too large, and drop a message just under the limit. */
    @Override
    public CompletableFuture<Void> send(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        var translated = translate(messages);
        return AzureTransaction.within(
                transaction,
                context -> sdk.finishBeforeClosing(sdk.start(() -> client.createMessageBatch()
                        .flatMap(batch -> {
                            fill(batch, translated);
                            return context == null ? client.sendMessages(batch) : client.sendMessages(batch, context);
                        }))));
    }

    /** The clients give all the messages of one call the same time. */
    @Override
    public CompletableFuture<List<Long>> schedule(List<ServiceBusMessage> messages, @Nullable Transaction transaction) {
        var translated = translate(messages);
        OffsetDateTime time =
                OutgoingMessages.utc(requireNonNull(messages.get(0).scheduledEnqueueTime()));
        return AzureTransaction.within(
                transaction,
                context -> sdk.finishBeforeClosing(sdk.retriedRequest(() -> schedule(translated, time, context))));
    }

    @Override
    public CompletableFuture<Void> cancelScheduled(List<Long> sequenceNumbers, @Nullable Transaction transaction) {
        if (transaction != null) {
            throw Failures.notInSdk("cancel scheduled messages in a transaction", "Cancel them after the commit.");
        }
        return sdk.finishBeforeClosing(sdk.retriedRequest(() -> client.cancelScheduledMessages(sequenceNumbers)));
    }

    /** The link is the connection's, and closes with it. */
    @Override
    public void close() {}

    /** Only for a list does the SDK keep part of the allowed size in reserve. */
    private Mono<List<Long>> schedule(
            List<com.azure.messaging.servicebus.ServiceBusMessage> messages,
            OffsetDateTime time,
            @Nullable ServiceBusTransactionContext context) {
        if (messages.size() == 1) {
            var only = messages.get(0);
            return (context == null ? client.scheduleMessage(only, time) : client.scheduleMessage(only, time, context))
                    .map(List::of);
        }
        return client.scheduleMessages(messages, time, context)
                .collectList()
                .onErrorMap(
                        failure -> failure.getCause() instanceof IllegalArgumentException,
                        failure -> new MessageSizeExceededException(
                                "The " + messages.size() + " messages are too large to schedule in one call, so none"
                                        + " was. Schedule fewer at a time.",
                                failure));
    }

    private static List<com.azure.messaging.servicebus.ServiceBusMessage> translate(List<ServiceBusMessage> messages) {
        List<com.azure.messaging.servicebus.ServiceBusMessage> translated = new ArrayList<>(messages.size());
        messages.forEach(message -> translated.add(OutgoingMessages.toSdk(message)));
        return translated;
    }

    private static void fill(
            ServiceBusMessageBatch batch, List<com.azure.messaging.servicebus.ServiceBusMessage> messages) {
        int room = roomIn(batch);
        if (!messages.stream().allMatch(batch::tryAddMessage)) {
            throw new MessageSizeExceededException("A send through Microsoft's Java SDK may take " + room
                    + " bytes here, and this one takes more, so nothing was sent. Send fewer or smaller messages.");
        }
    }

    private static Limits limitsOf(ServiceBusMessageBatch empty) {
        int room = roomIn(empty);
        return new Limits(room, Math.min(room, LARGEST_BATCH) - ENVELOPE, MOST_IN_BATCH, MESSAGE_OVERHEAD);
    }

    /** The SDK keeps a 64th of the service's limit in reserve. */
    private static int roomIn(ServiceBusMessageBatch empty) {
        return empty.getMaxSizeInBytes() - empty.getSizeInBytes();
    }
}
