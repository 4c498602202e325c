package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
import com.azure.messaging.servicebus.models.AbandonOptions;
import com.azure.messaging.servicebus.models.CompleteOptions;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.messaging.servicebus.models.DeferOptions;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.azure.messages.Values;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.proton.amqp.DescribedType;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/** Ends the locks on one entity's messages: on the link that each came by if it is open, and otherwise by request. */
final class Settler {
    private final SdkConnection sdk;
    private final EntityPath path;
    private final @Nullable ServiceBusReceiverAsyncClient sessionClient;
    private final Unfinished unfinished = new Unfinished();

    Settler(SdkConnection sdk, EntityPath path, @Nullable ServiceBusReceiverAsyncClient sessionClient) {
        this.sdk = sdk;
        this.path = path;
        this.sessionClient = sessionClient;
    }

    CompletableFuture<Void> settle(
            AzureDelivery delivery, Settlement settlement, @Nullable ServiceBusTransactionContext transaction) {
        return track(sdk.request(() -> {
            Map<String, @Nullable Object> properties = Values.toModify(settlement.propertiesToModify());
            if (settlement.outcome() == Settlement.Outcome.DEAD_LETTER
                    && transaction == null
                    && fitsRequest(delivery, properties)) {
                // On a link the SDK takes a refused dead-lettering for a success. Releasing makes the link forget it.
                ServiceBusReceiverAsyncClient manager = sdk.manager(path);
                return call(manager, delivery, settlement, properties, null).doOnSuccess(done -> {
                    if (!delivery.origin().equals(manager) && sdk.isOpen(delivery.origin())) {
                        var unused = release(delivery);
                    }
                });
            }
            return call(clientFor(delivery), delivery, settlement, properties, transaction);
        }));
    }

    /** Gives a message back uncounted. If that fails, its lock has ended or will. */
    CompletableFuture<?> release(AzureDelivery delivery) {
        return track(sdk.request(() -> {
                    sdk.internals.unsettle(delivery.sdk());
                    return sdk.internals
                            .release(clientFor(delivery), delivery.sdk())
                            .then();
                }))
                .handle((done, failure) -> true);
    }

    /** Completes messages for receive-and-delete. Doubt is resolved towards a duplicate rather than a loss. */
    CompletableFuture<?> delete(List<AzureDelivery> deliveries) {
        Unfinished completions = new Unfinished();
        for (AzureDelivery delivery : deliveries) {
            var unused =
                    completions.add(settle(delivery, Settlement.COMPLETE, null).whenComplete((done, failure) -> {
                        if (failure != null) {
                            LoggerFactory.getLogger(Settler.class)
                                    .warn(
                                            "Message {} of '{}' could not be deleted on receipt, and may be delivered again.",
                                            delivery.sequenceNumber(),
                                            path,
                                            failure);
                        }
                    }));
        }
        return completions.all();
    }

    CompletableFuture<?> allFinished() {
        return unfinished.all();
    }

    private <T> CompletableFuture<T> track(CompletableFuture<T> call) {
        return sdk.finishBeforeClosing(unfinished.add(call));
    }

    /** A link is told of a message once: a second settlement close behind the first would never be answered. */
    private ServiceBusReceiverAsyncClient clientFor(AzureDelivery delivery) {
        if (sessionClient != null) {
            return sessionClient;
        }
        ServiceBusReceiverAsyncClient origin = delivery.origin();
        boolean ours = sdk.isOpen(origin) && origin.getEntityPath().equalsIgnoreCase(path.toString());
        return ours && delivery.leaveLink() ? origin : sdk.manager(path);
    }

    /** A request would name the message's session without its link, and the SDK cannot size a described value. */
    private static boolean fitsRequest(AzureDelivery delivery, Map<String, @Nullable Object> properties) {
        return delivery.sdk().getSessionId() == null
                && properties.values().stream().noneMatch(DescribedType.class::isInstance);
    }

    private Mono<Void> call(
            ServiceBusReceiverAsyncClient client,
            AzureDelivery delivery,
            Settlement settlement,
            Map<String, @Nullable Object> properties,
            @Nullable ServiceBusTransactionContext transaction) {
        ServiceBusReceivedMessage message = delivery.sdk();
        sdk.internals.unsettle(message);
        return switch (settlement.outcome()) {
            case COMPLETE -> client.complete(message, new CompleteOptions().setTransactionContext(transaction));
            case ABANDON ->
                client.abandon(
                        message,
                        new AbandonOptions().setPropertiesToModify(properties).setTransactionContext(transaction));
            case DEFER ->
                client.defer(
                        message,
                        new DeferOptions().setPropertiesToModify(properties).setTransactionContext(transaction));
            case DEAD_LETTER ->
                client.deadLetter(
                        message,
                        new DeadLetterOptions()
                                .setDeadLetterReason(settlement.deadLetterReason())
                                .setDeadLetterErrorDescription(settlement.deadLetterDescription())
                                .setPropertiesToModify(properties)
                                .setTransactionContext(transaction));
        };
    }
}
