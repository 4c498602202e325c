package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.azure.messages.AzureDelivery.Lock;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscription;
import reactor.core.publisher.BaseSubscriber;
import reactor.core.publisher.Flux;

/**
 * The inbox of a session's receiver. No other receiver could have a message that comes late, so it waits here for the
 * next receive, in order. Closing the link gives it back uncounted.
 */
final class SessionInbox extends Inbox {
    /** How long a receive that could take more waits for the next message. */
    private static final Duration PAUSE = Duration.ofMillis(20);

    /** An abandoned message that has not come again by then was dead-lettered or has expired. */
    private static final Duration LONGEST_RETURN = Duration.ofSeconds(2);

    private final SdkConnection sdk;
    private final ServiceBusReceiverAsyncClient client;
    private final AzureSession session;
    private final Feed feed = new Feed();
    private final CompletableFuture<Void> subscribed;

    /** Abandoned messages by number, which must be handed over again before the later ones that have arrived. */
    private final Map<Long, AzureDelivery> returning = new HashMap<>();

    private int credit;
    private boolean gathering;

    /** Listens at once, since the end of the link is the only sign that the session's lock is lost. */
    SessionInbox(SdkConnection sdk, EntityPath path, AzureSession session, Settler settler, boolean deleting) {
        super(settler, deleting);
        this.sdk = sdk;
        this.session = session;
        client = session.client;
        Flux<ServiceBusReceivedMessage> messages = Flux.defer(client::receiveMessages)
                .onErrorContinue(UnreadableMessages::isCauseOf, (failure, message) -> sdk.unreadable.met(path));
        subscribed = CompletableFuture.runAsync(() -> messages.subscribe(feed), sdk.scheduler);
    }

    @Override
    synchronized CompletableFuture<List<Delivery>> receive(int maxCount, int enough) {
        if (!closed) {
            session.checkHeld();
        }
        return super.receive(maxCount, enough);
    }

    /** Runs an abandon, and keeps later messages back meanwhile if any has arrived or can. */
    synchronized CompletableFuture<Void> abandon(AzureDelivery delivery, Supplier<CompletableFuture<Void>> call) {
        if (credit == 0 && arrived.isEmpty()) {
            return call.get();
        }
        returning.put(delivery.sequenceNumber(), delivery);
        return call.get()
                .whenComplete((done, failure) -> sdk.scheduler.scheduleInRealTime(
                        failure == null ? LONGEST_RETURN : Duration.ZERO, () -> giveUpOn(delivery)));
    }

    @Override
    void serve(boolean evenIfShort) {
        if (returning.isEmpty()) {
            super.serve(evenIfShort);
        }
    }

    @Override
    void update() {
        if (closed || waiting.isEmpty()) {
            return;
        }
        int missing = Math.max(shortfall(), returning.size()) - credit;
        if (missing > 0) {
            credit += missing;
            var unused = subscribed.thenRunAsync(() -> feed.request(missing), sdk.scheduler);
        }
        if (!arrived.isEmpty() && returning.isEmpty() && !gathering) {
            gathering = true;
            pauseForMore(1);
        }
    }

    @Override
    CompletableFuture<?> stopFetchingFor(Receive receive) {
        return CompletableFuture.allOf();
    }

    @Override
    synchronized CompletableFuture<?> detach() {
        failWaiting(closed ? closedFailure() : session.lose(null));
        return sdk.inBackgroundAfter(CompletableFuture.allOf(subscribed, settler.allFinished()), () -> {
            // In this order, since a session's client waits for the service only if it is the one to detach.
            try {
                sdk.close(client);
            } finally {
                feed.dispose();
            }
        });
    }

    private void pauseForMore(int pauses) {
        int before = arrived.size();
        sdk.scheduler.scheduleInRealTime(PAUSE, () -> {
            synchronized (this) {
                if (arrived.size() > before && pauses < MOST_PAUSES) {
                    pauseForMore(pauses + 1);
                } else {
                    gathering = false;
                    serve(true);
                    update();
                }
            }
        });
    }

    private synchronized void giveUpOn(AzureDelivery abandoned) {
        returning.remove(abandoned.sequenceNumber(), abandoned);
        serve(false);
        update();
    }

    private synchronized void onMessage(ServiceBusReceivedMessage message) {
        credit--;
        arrived.add(new AzureDelivery(message, null, deleting ? Lock.NONE : Lock.SESSION));
        returning.remove(message.getSequenceNumber());
        serve(false);
        update();
    }

    /** A session's lock ends with its link. */
    private synchronized void onEnd(@Nullable Throwable failure) {
        arrived.clear();
        failWaiting(session.lose(failure));
    }

    private final class Feed extends BaseSubscriber<ServiceBusReceivedMessage> {
        @Override
        protected void hookOnSubscribe(Subscription subscription) {
            // The default would ask for every message there is.
        }

        @Override
        protected void hookOnNext(ServiceBusReceivedMessage message) {
            onMessage(message);
        }

        @Override
        protected void hookOnError(Throwable failure) {
            onEnd(failure);
        }

        @Override
        protected void hookOnComplete() {
            onEnd(null);
        }
    }
}
