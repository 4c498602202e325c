package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.azure.messages.AzureDelivery.Lock;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;

/** Receives from one entity, or from one session of it. */
public final class AzureReceiver implements ReceiverLink {
    private final SdkConnection sdk;
    private final EntityPath path;
    private final boolean deleting;
    private final ServiceBusReceiverAsyncClient client;
    private final @Nullable AzureSession session;
    private final Consumer<CompletableFuture<?>> onClosing;
    private final Settler settler;
    private final Inbox inbox;
    private final CreditDrain drain;
    private final AtomicBoolean detached = new AtomicBoolean();

    /** Makes a receiver without a session, which opens nothing until it is used. */
    public AzureReceiver(SdkConnection sdk, EntityPath path, ServiceBusReceiveMode mode) {
        this(sdk, path, mode, sdk.newReceiver(path), null, closing -> {});
    }

    /** Tells {@code onClosing} when it starts to close, with a future for the end of that. */
    AzureReceiver(
            SdkConnection sdk,
            EntityPath path,
            ServiceBusReceiveMode mode,
            ServiceBusReceiverAsyncClient client,
            @Nullable AzureSession session,
            Consumer<CompletableFuture<?>> onClosing) {
        this.sdk = sdk;
        this.path = path;
        this.client = client;
        this.session = session;
        this.onClosing = onClosing;
        deleting = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
        settler = new Settler(sdk, path, session == null ? null : client);
        drain = new CreditDrain(sdk);
        inbox = new Inbox(new Link(), sdk.scheduler, deleting, session);
        if (session != null) {
            // The end of the link is the only sign that the session's lock is lost.
            inbox.listen();
        }
    }

    @Override
    public CompletableFuture<Void> attach() {
        return peek(0, 1).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        return inbox.receive(maxCount);
    }

    @Override
    public void release(List<Delivery> deliveries) {
        inbox.takeBack(deliveries.stream().map(AzureDelivery::of).toList());
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        checkSession();
        return sdk.repeatableRequest(() -> client.peekMessages(maxCount, fromSequenceNumber)
                .<Delivery>map(message -> new AzureDelivery(message, client, Lock.NONE))
                .collectList());
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        checkSession();
        ServiceBusReceiverAsyncClient by = session == null ? sdk.manager(path) : client;
        return sdk.request(() -> by.receiveDeferredMessages(sequenceNumbers)
                        .map(message -> new AzureDelivery(message, by, lock()))
                        .collectList())
                .thenCompose(found -> {
                    // The SDK turns the service's refusal into an empty answer.
                    if (found.isEmpty()) {
                        throw new MessageNotFoundException("Not all of " + sequenceNumbers + " are deferred messages"
                                + " of '" + path + "' that are free to receive. Peek to see which there are.");
                    }
                    CompletableFuture<?> ready = deleting ? settler.delete(found) : CompletableFuture.allOf();
                    return ready.thenApply(done -> List.<Delivery>copyOf(found));
                });
    }

    @Override
    public CompletableFuture<Void> settle(Delivery delivery, Settlement settlement, @Nullable Transaction transaction) {
        checkSession();
        AzureDelivery ours = AzureDelivery.of(delivery);
        CompletableFuture<Void> settled =
                AzureTransaction.within(transaction, context -> watch(settler.settle(ours, settlement, context)));
        return session != null && settlement.outcome() == Settlement.Outcome.ABANDON
                ? settled.thenRun(inbox::releaseArrived)
                : settled;
    }

    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        if (session != null) {
            throw ServiceBusException.notAllowed(
                    "A message of a session has no lock of its own. Renew the session's lock instead.");
        }
        ServiceBusReceivedMessage message = AzureDelivery.of(delivery).sdk();
        return sdk.repeatableRequest(() -> client.renewMessageLock(message).map(OffsetDateTime::toInstant));
    }

    /** Only a server in front of a back end asks this. */
    @Override
    public Delivery findLocked(UUID lockToken) {
        throw Failures.notInSdk("find a message by its lock token", "Keep the received message.");
    }

    @Override
    public @Nullable SessionLock session() {
        return session;
    }

    @Override
    public void close() {
        inbox.close();
        detachAfter(() -> sdk.trackDrain(drain.start(inbox)));
    }

    /** Gives up the link of a session that is no longer held. */
    void detach() {
        detachAfter(CompletableFuture::allOf);
    }

    private void detachAfter(Supplier<CompletableFuture<?>> firstStep) {
        if (detached.compareAndSet(false, true)) {
            CompletableFuture<?> settled = firstStep.get().thenCompose(done -> settler.allFinished());
            onClosing.accept(sdk.inBackgroundAfter(settled, () -> {
                // In this order, since a session's client waits for the service only if it is the one to detach.
                try {
                    sdk.close(client);
                } finally {
                    inbox.detach();
                }
            }));
        }
    }

    boolean isDetached() {
        return detached.get();
    }

    private <T> CompletableFuture<T> watch(CompletableFuture<T> call) {
        return session == null ? call : session.watch(call);
    }

    private void checkSession() {
        if (session != null) {
            session.checkHeld();
        }
    }

    private Lock lock() {
        if (deleting) {
            return Lock.NONE;
        }
        return session == null ? Lock.MESSAGE : Lock.SESSION;
    }

    private final class Link implements Inbox.Source {
        private boolean followed;

        @Override
        public Flux<ServiceBusReceivedMessage> messages() {
            Flux<ServiceBusReceivedMessage> messages = client.receiveMessages();
            if (!followed) {
                if (session == null) {
                    sdk.internals.onEachLink(client, drain::follow);
                } else {
                    drain.follow(sdk.internals.sessionLink(client));
                }
                followed = true;
            }
            return messages;
        }

        @Override
        public AzureDelivery translate(ServiceBusReceivedMessage message) {
            return new AzureDelivery(message, client, lock());
        }

        @Override
        public CompletableFuture<?> unlock(AzureDelivery delivery) {
            return settler.release(delivery);
        }

        @Override
        public CompletableFuture<?> delete(List<AzureDelivery> deliveries) {
            return settler.delete(deliveries);
        }
    }
}
