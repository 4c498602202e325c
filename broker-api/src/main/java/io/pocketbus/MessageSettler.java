package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Settlement.Outcome;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** The half of {@link ServiceBusReceiver} that settles: four outcomes, each alone or in a transaction, blocking or not. */
abstract class MessageSettler extends EntityHandle {
    private static final Settlement ABANDON = Settlement.of(Outcome.ABANDON, Map.of());
    private static final Settlement DEFER = Settlement.of(Outcome.DEFER, Map.of());

    final ReceiverLink link;
    final @Nullable ServiceBusSession session;

    MessageSettler(ServiceBusClient client, EntityPath path, ReceiverLink link, ReceiverOptions options) {
        super(client, path, options.clientIdentifier());
        this.link = link;
        SessionLock lock = link.session();
        session = lock == null ? null : new ServiceBusSession(this, lock);
    }

    /** Removes the message for good. */
    public void completeMessage(ServiceBusReceivedMessage message) {
        settle(message, Settlement.COMPLETE, null);
    }

    /** Completes the message when the transaction commits. */
    public void completeMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settle(message, Settlement.COMPLETE, requireNonNull(transaction));
    }

    /** Unlocks the message for another try, which counts as a delivery. */
    public void abandonMessage(ServiceBusReceivedMessage message) {
        settle(message, ABANDON, null);
    }

    /** Abandons the message when the transaction commits. */
    public void abandonMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settle(message, ABANDON, requireNonNull(transaction));
    }

    /** Abandons the message and adds or replaces application properties. */
    public void abandonMessage(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        settle(message, Settlement.of(Outcome.ABANDON, checked(propertiesToModify)), null);
    }

    /** Abandons the message with new properties when the transaction commits. */
    public void abandonMessage(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settle(message, Settlement.of(Outcome.ABANDON, checked(propertiesToModify)), requireNonNull(transaction));
    }

    /** Sets the message aside until it is asked for by its sequence number. */
    public void deferMessage(ServiceBusReceivedMessage message) {
        settle(message, DEFER, null);
    }

    /** Defers the message when the transaction commits. */
    public void deferMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settle(message, DEFER, requireNonNull(transaction));
    }

    /** Defers the message and adds or replaces application properties. */
    public void deferMessage(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        settle(message, Settlement.of(Outcome.DEFER, checked(propertiesToModify)), null);
    }

    /** Defers the message with new properties when the transaction commits. */
    public void deferMessage(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settle(message, Settlement.of(Outcome.DEFER, checked(propertiesToModify)), requireNonNull(transaction));
    }

    /** Moves the message to the dead-letter queue. */
    public void deadLetterMessage(ServiceBusReceivedMessage message) {
        settle(message, deadLetter(null, null, Map.of()), null);
    }

    /** Dead-letters the message when the transaction commits. */
    public void deadLetterMessage(ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        settle(message, deadLetter(null, null, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason and a description, each of at most 4,096 characters. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message, @Nullable String reason, @Nullable String description) {
        settle(message, deadLetter(reason, description, Map.of()), null);
    }

    /** Dead-letters the message with a reason when the transaction commits. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            ServiceBusTransaction transaction) {
        settle(message, deadLetter(reason, description, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason, and adds or replaces application properties. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify) {
        settle(message, deadLetter(reason, description, propertiesToModify), null);
    }

    /** Dead-letters the message with a reason and new properties when the transaction commits. */
    public void deadLetterMessage(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        settle(message, deadLetter(reason, description, propertiesToModify), requireNonNull(transaction));
    }

    /** Completes the message, without blocking. */
    public CompletableFuture<Void> completeMessageAsync(ServiceBusReceivedMessage message) {
        return settleAsync(message, Settlement.COMPLETE, null);
    }

    /** Completes the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> completeMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settleAsync(message, Settlement.COMPLETE, requireNonNull(transaction));
    }

    /** Abandons the message, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(ServiceBusReceivedMessage message) {
        return settleAsync(message, ABANDON, null);
    }

    /** Abandons the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settleAsync(message, ABANDON, requireNonNull(transaction));
    }

    /** Abandons the message with new properties, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settleAsync(message, Settlement.of(Outcome.ABANDON, checked(propertiesToModify)), null);
    }

    /** Abandons the message with new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> abandonMessageAsync(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settleAsync(
                message, Settlement.of(Outcome.ABANDON, checked(propertiesToModify)), requireNonNull(transaction));
    }

    /** Defers the message, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(ServiceBusReceivedMessage message) {
        return settleAsync(message, DEFER, null);
    }

    /** Defers the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settleAsync(message, DEFER, requireNonNull(transaction));
    }

    /** Defers the message with new properties, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message, Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settleAsync(message, Settlement.of(Outcome.DEFER, checked(propertiesToModify)), null);
    }

    /** Defers the message with new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> deferMessageAsync(
            ServiceBusReceivedMessage message,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settleAsync(
                message, Settlement.of(Outcome.DEFER, checked(propertiesToModify)), requireNonNull(transaction));
    }

    /** Dead-letters the message, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(ServiceBusReceivedMessage message) {
        return settleAsync(message, deadLetter(null, null, Map.of()), null);
    }

    /** Dead-letters the message when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message, ServiceBusTransaction transaction) {
        return settleAsync(message, deadLetter(null, null, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message, @Nullable String reason, @Nullable String description) {
        return settleAsync(message, deadLetter(reason, description, Map.of()), null);
    }

    /** Dead-letters the message with a reason when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            ServiceBusTransaction transaction) {
        return settleAsync(message, deadLetter(reason, description, Map.of()), requireNonNull(transaction));
    }

    /** Dead-letters the message with a reason and new properties, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify) {
        return settleAsync(message, deadLetter(reason, description, propertiesToModify), null);
    }

    /** Dead-letters the message with a reason and new properties when the transaction commits, without blocking. */
    public CompletableFuture<Void> deadLetterMessageAsync(
            ServiceBusReceivedMessage message,
            @Nullable String reason,
            @Nullable String description,
            Map<String, ? extends @Nullable Object> propertiesToModify,
            ServiceBusTransaction transaction) {
        return settleAsync(message, deadLetter(reason, description, propertiesToModify), requireNonNull(transaction));
    }

    final Delivery lockedDelivery(ServiceBusReceivedMessage message) {
        checkOpen();
        return message.lockedDelivery();
    }

    private void settle(
            ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        finish(request(message, how, transaction), message, transaction);
    }

    private CompletableFuture<Void> settleAsync(
            ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        return Calls.async(
                scheduler(), () -> request(message, how, transaction), call -> finish(call, message, transaction));
    }

    private CompletableFuture<Void> request(
            ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        if (transaction != null) {
            // Noted before the answer comes, because a commit need not wait for it.
            transaction.settleOnCommit(message);
        }
        try {
            return link.settle(lockedDelivery(message), how, transaction == null ? null : transaction.enlist(client));
        } catch (ServiceBusException e) {
            return CompletableFuture.failedFuture(e);
        } catch (RuntimeException e) {
            throw refused(e, message, transaction);
        }
    }

    private @Nullable Void finish(
            CompletableFuture<Void> call,
            ServiceBusReceivedMessage message,
            @Nullable ServiceBusTransaction transaction) {
        try {
            Calls.await(call);
            if (transaction == null) {
                message.markSettled();
            }
            return null;
        } catch (RuntimeException e) {
            throw refused(e, message, transaction);
        }
    }

    private RuntimeException refused(
            RuntimeException failure, ServiceBusReceivedMessage message, @Nullable ServiceBusTransaction transaction) {
        if (transaction != null) {
            transaction.forget(message);
        }
        return session != null ? session.explain(failure) : message.explain(failure);
    }

    private static Settlement deadLetter(
            @Nullable String reason, @Nullable String description, Map<String, ? extends @Nullable Object> properties) {
        return new Settlement(
                Outcome.DEAD_LETTER,
                checked(properties),
                Arguments.deadLetterText("reason", reason),
                Arguments.deadLetterText("description", description));
    }

    /** Copies the properties through a message, so that they meet the same checks as a sender's. */
    private static Map<String, @Nullable Object> checked(Map<String, ? extends @Nullable Object> properties) {
        return ServiceBusMessage.builder()
                .applicationProperties(properties)
                .build()
                .applicationProperties();
    }
}
