package io.pocketbus.azure.links;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverAsyncClient;
import com.azure.messaging.servicebus.ServiceBusTransactionContext;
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

/** Receives from one entity, or from one session of it. */
public final class AzureReceiver implements ReceiverLink {
    private final SdkConnection sdk;
    private final EntityPath path;
    private final boolean deleting;
    private final @Nullable AzureSession session;
    private final Consumer<CompletableFuture<?>> onClosing;
    private final Settler settler;
    private final Inbox inbox;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** Makes a receiver without a session, which opens nothing until it is used. */
    public AzureReceiver(SdkConnection sdk, EntityPath path, ServiceBusReceiveMode mode) {
        this(sdk, path, mode, null, closing -> {});
    }

    /** Tells {@code onClosing} when it starts to close, with a future for the end of that. */
    AzureReceiver(
            SdkConnection sdk,
            EntityPath path,
            ServiceBusReceiveMode mode,
            @Nullable AzureSession session,
            Consumer<CompletableFuture<?>> onClosing) {
        this.sdk = sdk;
        this.path = path;
        this.session = session;
        this.onClosing = onClosing;
        deleting = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
        settler = new Settler(sdk, path, session == null ? null : session.client);
        inbox = session == null
                ? new PlainInbox(sdk, path, settler, deleting)
                : new SessionInbox(sdk, path, session, settler, deleting);
    }

    @Override
    public CompletableFuture<Void> attach() {
        return peek(0, 1).thenRun(() -> {});
    }

    @Override
    public CompletableFuture<List<Delivery>> receive(int maxCount) {
        return receiveAhead(maxCount, maxCount);
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveAhead(int maxCount, int enough) {
        return inbox.receive(maxCount, enough);
    }

    @Override
    public void release(List<Delivery> deliveries) {
        inbox.takeBack(deliveries.stream().map(AzureDelivery::of).toList());
    }

    @Override
    public CompletableFuture<List<Delivery>> peek(long fromSequenceNumber, int maxCount) {
        checkSession();
        return sdk.retriedRequest(() -> requests()
                .peekMessages(maxCount, fromSequenceNumber)
                .<Delivery>map(message -> new AzureDelivery(message, null, Lock.NONE))
                .collectList());
    }

    @Override
    public CompletableFuture<List<Delivery>> receiveDeferred(List<Long> sequenceNumbers) {
        checkSession();
        return sdk.retriedRequest(() -> requests()
                        .receiveDeferredMessages(sequenceNumbers)
                        .map(message -> new AzureDelivery(message, null, lock()))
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
        if (transaction == null) {
            return settleNow(ours, settlement, null);
        }
        ((AzureTransaction) transaction).settleOnCommit(context -> settleNow(ours, settlement, context));
        return CompletableFuture.allOf();
    }

    @Override
    public CompletableFuture<Instant> renewLock(Delivery delivery) {
        if (session != null) {
            throw ServiceBusException.notAllowed(
                    "A message of a session has no lock of its own. Renew the session's lock instead.");
        }
        ServiceBusReceivedMessage message = AzureDelivery.of(delivery).sdk();
        return sdk.retriedRequest(() -> requests().renewMessageLock(message).map(OffsetDateTime::toInstant));
    }

    @Override
    public CompletableFuture<Integer> deleteMessages(int maxCount, Instant enqueuedBefore) {
        throw Failures.notInSdk("delete messages in batches", "Receive them in RECEIVE_AND_DELETE mode instead.");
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
        if (closed.compareAndSet(false, true)) {
            onClosing.accept(sdk.trackDetach(inbox.close()));
        }
    }

    /** Gives up the link of a session that is no longer held. */
    void detach() {
        if (closed.compareAndSet(false, true)) {
            onClosing.accept(inbox.detach());
        }
    }

    boolean isDetached() {
        return closed.get();
    }

    private CompletableFuture<Void> settleNow(
            AzureDelivery delivery, Settlement settlement, @Nullable ServiceBusTransactionContext transaction) {
        checkSession();
        Supplier<CompletableFuture<Void>> call = () -> watch(settler.settle(delivery, settlement, transaction));
        return settlement.outcome() == Settlement.Outcome.ABANDON && inbox instanceof SessionInbox ordered
                ? ordered.abandon(delivery, call)
                : call.get();
    }

    /** Returns the client for calls that go by request and response. */
    private ServiceBusReceiverAsyncClient requests() {
        return session == null ? sdk.manager(path) : session.client;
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
}
