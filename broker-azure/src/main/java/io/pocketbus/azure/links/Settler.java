package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ends the locks on one entity's messages: on the link that each came by if it is open, and otherwise by request. */
final class Settler {
    /** Each settlement on a link without a session takes a thread until the service answers. */
    private static final int MOST_DELETIONS_AT_ONCE = 32;

    /** A link remembers each message that was settled by request instead, so it is replaced after so many. */
    private static final int MOST_SETTLED_PAST_LINK = 1000;

    private final SdkConnection sdk;
    private final EntityPath path;
    private final @Nullable ServiceBusReceiverAsyncClient sessionClient;
    private final Unfinished unfinished = new Unfinished();
    private @Nullable ServiceBusReceiverClient link;
    private int settledPastLink;

    Settler(SdkConnection sdk, EntityPath path, @Nullable ServiceBusReceiverAsyncClient sessionClient) {
        this.sdk = sdk;
        this.path = path;
        this.sessionClient = sessionClient;
    }

    synchronized void useLink(ServiceBusReceiverClient opened) {
        link = opened;
        settledPastLink = 0;
    }

    /** Settles by request from now on, and completes when the link is free to close. */
    synchronized CompletableFuture<?> leaveLink() {
        link = null;
        return allFinished();
    }

    synchronized boolean linkHasGrownStale() {
        return settledPastLink >= MOST_SETTLED_PAST_LINK;
    }

    synchronized CompletableFuture<Void> settle(
            AzureDelivery delivery, Settlement settlement, @Nullable ServiceBusTransactionContext transaction) {
        SdkSettlement call = new SdkSettlement(delivery.sdk(), settlement, transaction);
        ServiceBusReceiverAsyncClient ofSession = sessionClient;
        if (ofSession != null) {
            return track(sdk.request(() -> call.through(ofSession)));
        }
        // A link is told of a message once: a second settlement close behind the first would never be answered.
        ServiceBusReceiverClient current = link;
        if (current != null && current.equals(delivery.origin()) && delivery.leaveLink()) {
            if (!call.isBetterAsRequest()) {
                return track(sdk.start(() -> call.through(current)));
            }
            settledPastLink++;
        }
        return track(sdk.retriedRequest(() -> call.through(sdk.manager(path))));
    }

    /** Completes messages for receive-and-delete, and never fails. Doubt ends in a duplicate rather than a loss. */
    CompletableFuture<?> delete(List<AzureDelivery> deliveries) {
        return track(Flux.fromIterable(deliveries)
                .flatMap(this::delete, MOST_DELETIONS_AT_ONCE)
                .then()
                .toFuture());
    }

    CompletableFuture<?> allFinished() {
        return unfinished.all();
    }

    private Mono<Void> delete(AzureDelivery delivery) {
        return Mono.fromFuture(() -> settle(delivery, Settlement.COMPLETE, null))
                .doOnError(failure -> LoggerFactory.getLogger(Settler.class)
                        .warn(
                                "Message {} of '{}' could not be deleted on receipt, and may be delivered again.",
                                delivery.sequenceNumber(),
                                path,
                                failure))
                .onErrorComplete();
    }

    private <T> CompletableFuture<T> track(CompletableFuture<T> call) {
        return sdk.finishBeforeClosing(unfinished.add(call));
    }
}
