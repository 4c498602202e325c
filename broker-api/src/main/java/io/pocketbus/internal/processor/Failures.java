package io.pocketbus.internal.processor;

import io.pocketbus.ClosedException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.SessionLockLostException;
import java.util.Objects;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The kinds of failure that a processor treats differently. */
final class Failures {
    /** A chain of causes can be a circle. */
    private static final int MOST_CAUSES = 16;

    private Failures() {}

    static boolean isLockLost(@Nullable Throwable failure) {
        return failure instanceof MessageLockLostException || failure instanceof SessionLockLostException;
    }

    static boolean isClosed(@Nullable Throwable failure) {
        return failure instanceof ClosedException;
    }

    static boolean isQuota(@Nullable Throwable failure) {
        return failure instanceof ServiceBusQuotaExceededException;
    }

    /** Tells whether a handler failed because the memory budget refused it, however it wrapped the refusal. */
    static boolean isMemoryBudget(@Nullable Throwable failure) {
        return failure != null
                && Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                        .limit(MOST_CAUSES)
                        .anyMatch(cause ->
                                cause instanceof ServiceBusQuotaExceededException quota && quota.isMemoryBudget());
    }

    /** Returns the failure without the wrapper that waiting for a future puts around it. */
    static Throwable unwrapped(Throwable failure) {
        boolean wraps = failure instanceof CompletionException || failure instanceof ExecutionException;
        return wraps ? Objects.requireNonNullElse(failure.getCause(), failure) : failure;
    }

    /** Returns the start of the failure's message, without splitting a character. */
    static String text(Throwable failure, int maxLength) {
        String text = Objects.requireNonNullElse(failure.getMessage(), "");
        if (text.length() <= maxLength) {
            return text;
        }
        return text.substring(0, Character.isHighSurrogate(text.charAt(maxLength - 1)) ? maxLength - 1 : maxLength);
    }
}
