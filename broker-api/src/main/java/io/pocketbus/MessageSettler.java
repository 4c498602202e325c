package io.pocketbus;

import io.pocketbus.internal.Arguments;
import io.pocketbus.internal.Calls;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import io.pocketbus.spi.Settlement.Outcome;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Carries out a receiver's settlements, alone or in a transaction, and notes on each message how it ended. */
final class MessageSettler {
    static final Settlement ABANDON = Settlement.of(Outcome.ABANDON, Map.of());
    static final Settlement DEFER = Settlement.of(Outcome.DEFER, Map.of());

    private final EntityHandle receiver;
    private final ReceiverLink link;
    private final @Nullable ServiceBusSession session;

    MessageSettler(EntityHandle receiver, ReceiverLink link, @Nullable ServiceBusSession session) {
        this.receiver = receiver;
        this.link = link;
        this.session = session;
    }

    void settle(ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        ServiceBusTransaction noted = note(message, how, transaction);
        finish(request(message, how, transaction, noted), message, how, transaction, noted);
    }

    CompletableFuture<Void> settleAsync(
            ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        ServiceBusTransaction noted = note(message, how, transaction);
        return Calls.async(
                receiver.scheduler(),
                () -> request(message, how, transaction, noted),
                call -> finish(call, message, how, transaction, noted));
    }

    /**
     * Notes a settlement in its transaction before the answer comes, because a commit need not wait for it. Returns the
     * transaction if a refusal must take the note back, which that of a second settlement must not.
     */
    private static @Nullable ServiceBusTransaction note(
            ServiceBusReceivedMessage message, Settlement how, @Nullable ServiceBusTransaction transaction) {
        return transaction != null && transaction.settleOnCommit(message, how.outcome()) ? transaction : null;
    }

    private CompletableFuture<Void> request(
            ServiceBusReceivedMessage message,
            Settlement how,
            @Nullable ServiceBusTransaction transaction,
            @Nullable ServiceBusTransaction noted) {
        try {
            receiver.checkOpen();
            return link.settle(
                    message.lockedDelivery(), how, transaction == null ? null : transaction.enlist(receiver.client));
        } catch (ServiceBusException e) {
            return CompletableFuture.failedFuture(e);
        } catch (RuntimeException e) {
            throw refused(e, message, noted);
        }
    }

    private @Nullable Void finish(
            CompletableFuture<Void> call,
            ServiceBusReceivedMessage message,
            Settlement how,
            @Nullable ServiceBusTransaction transaction,
            @Nullable ServiceBusTransaction noted) {
        try {
            Calls.await(call);
            if (transaction == null) {
                message.markSettled(how.outcome());
            }
            return null;
        } catch (RuntimeException e) {
            throw refused(e, message, noted);
        }
    }

    private RuntimeException refused(
            RuntimeException failure, ServiceBusReceivedMessage message, @Nullable ServiceBusTransaction transaction) {
        if (transaction != null) {
            transaction.forget(message);
        }
        return session != null ? session.explain(failure) : message.explain(failure);
    }

    static Settlement abandon(Map<String, ? extends @Nullable Object> properties) {
        return Settlement.of(Outcome.ABANDON, checked(properties));
    }

    static Settlement defer(Map<String, ? extends @Nullable Object> properties) {
        return Settlement.of(Outcome.DEFER, checked(properties));
    }

    static Settlement deadLetter(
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
