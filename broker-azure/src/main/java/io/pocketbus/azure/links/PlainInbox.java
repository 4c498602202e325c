package io.pocketbus.azure.links;

import static java.util.Objects.requireNonNull;

import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import io.pocketbus.azure.errors.Failures;
import io.pocketbus.azure.messages.AzureDelivery;
import io.pocketbus.azure.messages.AzureDelivery.Lock;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.Settlement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The inbox of a receiver without a session.
 *
 * <p>It uses the SDK's blocking client, which alone can unlock a message without counting a delivery: it does so with
 * any that comes while no call waits. Such a call cannot be called off, so one thread makes short calls, here named
 * polls, for as long as a receive waits. Credit carries over between polls, so an idle one costs no network traffic.
 */
final class PlainInbox extends Inbox {
    /**
     * The length of a poll for a first message, and so the most that cancelling a receive takes. A message that comes
     * between two polls is released and may be overtaken, so this is far longer than an answer takes.
     */
    private static final Duration POLL = Duration.ofMillis(250);

    /** The same on a new link, which may still have to connect. */
    private static final Duration POLL_ON_NEW_LINK = Duration.ofSeconds(1);

    /** How long a receive that has messages, and could take more, waits for them. */
    private static final Duration POLL_FOR_MORE = Duration.ofMillis(50);

    /** How long closing waits for each answer of the service. */
    private static final Duration ROUND_TRIP_LIMIT = Duration.ofSeconds(1);

    private final SdkConnection sdk;
    private final EntityPath path;

    /** Receives that are being cancelled. Each stays until the end of the poll that asked for its messages. */
    private final List<Receive> leaving = new ArrayList<>();

    private @Nullable CompletableFuture<Void> currentPoll;
    private CompletableFuture<?> polling = CompletableFuture.allOf();
    private @Nullable ServiceBusReceiverClient client;

    /** The most credit that the link can have left. */
    private int credit;

    PlainInbox(SdkConnection sdk, EntityPath path, Settler settler, boolean deleting) {
        super(settler, deleting);
        this.sdk = sdk;
        this.path = path;
    }

    @Override
    void update() {
        if (waiting.isEmpty() && !willBeAskedAgain) {
            // Nobody could have these until their locks ended, which would count a delivery just as abandoning does.
            for (AzureDelivery unwanted : take(arrived, Integer.MAX_VALUE)) {
                var unused = settler.settle(unwanted, Settlement.of(Settlement.Outcome.ABANDON, Map.of()), null);
            }
        } else if (!waiting.isEmpty() && currentPoll == null && !closed) {
            currentPoll = new CompletableFuture<>();
            polling = CompletableFuture.runAsync(this::pollWhileWanted, sdk.scheduler);
        }
    }

    @Override
    synchronized CompletableFuture<?> stopFetchingFor(Receive receive) {
        if (currentPoll == null || !waiting.contains(receive)) {
            return CompletableFuture.allOf();
        }
        leaving.add(receive);
        return SdkConnection.withinClosingTime(currentPoll);
    }

    /**
     * The SDK drops the messages that are on their way when a link detaches, and tells neither when it has released the
     * late ones nor when it has detached. A round trip before and one after stand in for those two signals.
     */
    @Override
    synchronized CompletableFuture<?> detach() {
        if (client == null && currentPoll == null) {
            return CompletableFuture.allOf();
        }
        return sdk.finishBeforeClosing(polling.thenCompose(ended -> roundTripIfCreditIsLeft())
                .thenCompose(released -> retireClient())
                .thenCompose(closing -> roundTripIfCreditIsLeft())
                .handle((detached, failure) -> true));
    }

    private void pollWhileWanted() {
        boolean clientIsNew = false;
        int pauses = 0;
        boolean more;
        do {
            int count = 0;
            try {
                boolean opened = openClient();
                clientIsNew |= opened;
                count = poll(opened);
            } catch (RuntimeException failure) {
                pollFailed(failure, clientIsNew);
            }
            synchronized (this) {
                pauses = arrived.isEmpty() ? 0 : pauses + 1;
                more = endPoll(count == 0 || pauses >= MOST_PAUSES);
            }
        } while (more);
    }

    /** Makes sure that there is a client, and tells whether it had to be made. */
    private synchronized boolean openClient() {
        if (settler.linkHasGrownStale()) {
            var unused = retireClient();
        }
        if (client != null) {
            return false;
        }
        client = sdk.newReceiver(path);
        settler.useLink(client);
        credit = 0;
        return true;
    }

    /** Asks for what the receives lack, and returns how many messages came. */
    private int poll(boolean linkIsNew) {
        ServiceBusReceiverClient link;
        int wanted;
        Duration length;
        synchronized (this) {
            link = client;
            Duration forFirst = linkIsNew ? POLL_ON_NEW_LINK : POLL;
            length = arrived.isEmpty() ? forFirst : POLL_FOR_MORE;
            // A poll ends early only when it is full, so the first message of a link or a batch has a poll to itself.
            boolean alone = arrived.isEmpty() && (linkIsNew || waiting.stream().anyMatch(Receive::wantsSeveral));
            wanted = sdk.unreadable.limitCredit(path, alone ? Math.min(1, shortfall()) : shortfall());
            if (link == null || wanted <= 0) {
                return 0;
            }
            credit = Math.max(credit, wanted);
        }
        int count = 0;
        for (ServiceBusReceivedMessage message : link.receiveMessages(wanted, length)) {
            AzureDelivery delivery = new AzureDelivery(message, link, deleting ? Lock.NONE : Lock.MESSAGE);
            count++;
            synchronized (this) {
                credit--;
                arrived.add(delivery);
                serve(false);
            }
        }
        return count;
    }

    /** A blocking client is of no use after a failure. An older one's may be long past, so a new one tries again. */
    private synchronized void pollFailed(RuntimeException failure, boolean clientIsNew) {
        var unused = retireClient();
        serve(true);
        if (UnreadableMessages.isCauseOf(failure)) {
            sdk.unreadable.met(path);
        } else if (clientIsNew || sdk.isClosed()) {
            failWaiting(sdk.isClosed() ? closedFailure() : Failures.translate(failure));
        }
    }

    /** Lets go of the receives that have had enough or are leaving, and tells whether another poll is needed. */
    private boolean endPoll(boolean quiet) {
        serve(quiet || closed || !leaving.isEmpty());
        waiting.removeAll(leaving);
        leaving.clear();
        if (closed) {
            failWaiting(closedFailure());
        }
        CompletableFuture<Void> ended = requireNonNull(currentPoll);
        currentPoll = waiting.isEmpty() ? null : new CompletableFuture<>();
        ended.complete(null);
        update();
        return currentPoll != null;
    }

    /** Closes the client, once the settlements on its link have ended. Its other messages can be settled by request. */
    private synchronized CompletableFuture<?> retireClient() {
        ServiceBusReceiverClient retired = client;
        client = null;
        return retired == null
                ? CompletableFuture.allOf()
                : sdk.inBackgroundAfter(settler.leaveLink(), () -> sdk.close(retired));
    }

    private synchronized CompletableFuture<?> roundTripIfCreditIsLeft() {
        return credit == 0
                ? CompletableFuture.allOf()
                : sdk.request(() -> sdk.manager(path)
                                .peekMessages(1, Long.MAX_VALUE)
                                .then())
                        .handle((done, failure) -> true)
                        .completeOnTimeout(false, ROUND_TRIP_LIMIT.toMillis(), TimeUnit.MILLISECONDS);
    }
}
