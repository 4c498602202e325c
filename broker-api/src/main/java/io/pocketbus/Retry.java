package io.pocketbus;

import static java.util.Objects.requireNonNull;

import io.pocketbus.internal.Arguments;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * How a processor retries a message whose handler threw. It is immutable.
 *
 * <p>The processor keeps the message locked while it waits, without a thread, and then abandons it with the exception
 * in the properties {@link #LAST_ERROR_TYPE} and {@link #LAST_ERROR_MESSAGE}. So each try is one delivery, and the
 * entity's {@code maxDeliveryCount} is the number of tries. In a session the later messages wait too; elsewhere they go
 * on.
 */
public final class Retry {
    /** The application property that holds the class name of what the handler last threw. */
    public static final String LAST_ERROR_TYPE = "LastErrorType";
    /** The application property that holds the first 1,000 characters of that exception's message. */
    public static final String LAST_ERROR_MESSAGE = "LastErrorMessage";

    private static final int DEFAULT_MAX_WAITING_MESSAGES = 1000;

    private final Duration firstPause;
    private final Duration longestPause;
    private final double jitter;
    private final List<Class<? extends Throwable>> deadLetterOn;
    private final int maxWaitingMessages;

    private Retry(
            Duration firstPause,
            Duration longestPause,
            double jitter,
            List<Class<? extends Throwable>> deadLetterOn,
            int maxWaitingMessages) {
        this.firstPause = firstPause;
        this.longestPause = longestPause;
        this.jitter = jitter;
        this.deadLetterOn = deadLetterOn;
        this.maxWaitingMessages = maxWaitingMessages;
    }

    /**
     * Waits for {@code first} after the first failure, and twice as long after each further one, up to {@code longest}.
     *
     * @throws IllegalArgumentException if {@code first} is not positive, or is more than {@code longest}
     */
    public static Retry exponential(Duration first, Duration longest) {
        if (Arguments.positive("first", first).compareTo(requireNonNull(longest, "longest")) > 0) {
            throw new IllegalArgumentException("longest must be at least the first pause of " + first + ", but was "
                    + longest + ". For a fixed pause, give the same duration twice.");
        }
        return new Retry(first, longest, 0, List.of(), DEFAULT_MAX_WAITING_MESSAGES);
    }

    /**
     * Shortens each pause by a random part of up to this fraction, so that messages which failed together come back
     * apart. There is none by default.
     *
     * @throws IllegalArgumentException if the fraction is not from 0 to 1
     */
    public Retry withJitter(double fraction) {
        if (!(fraction >= 0 && fraction <= 1)) {
            throw new IllegalArgumentException("jitter must be a fraction from 0 to 1, but was " + fraction + ".");
        }
        return new Retry(firstPause, longestPause, fraction, deadLetterOn, maxWaitingMessages);
    }

    /**
     * Dead-letters a message at once if its handler throws one of these types or a subtype, besides those named before.
     * The reason is the exception's class name, and the description its message.
     */
    @SafeVarargs
    public final Retry withDeadLetterOn(Class<? extends Throwable>... types) {
        List<Class<? extends Throwable>> all = new ArrayList<>(deadLetterOn);
        for (Class<? extends Throwable> type : types) {
            all.add(type);
        }
        return new Retry(firstPause, longestPause, jitter, List.copyOf(all), maxWaitingMessages);
    }

    /**
     * Stops receiving while this many messages are waiting; 1,000 by default. Those that are being received or handled
     * at that moment may still join them. It does not apply in a session, where one waiting message holds up the rest.
     */
    public Retry withMaxWaitingMessages(int count) {
        return new Retry(
                firstPause, longestPause, jitter, deadLetterOn, Arguments.atLeast("maxWaitingMessages", 1, count));
    }

    /** Returns the pause after the first failure. */
    public Duration firstPause() {
        return firstPause;
    }

    /** Returns the pause at which the doubling stops. */
    public Duration longestPause() {
        return longestPause;
    }

    /** Returns the fraction by which a pause may be shortened. */
    public double jitter() {
        return jitter;
    }

    /** Returns the types of exception that dead-letter a message at once. */
    public List<Class<? extends Throwable>> deadLetterOn() {
        return deadLetterOn;
    }

    /** Returns how many messages may wait before the processor stops receiving. */
    public int maxWaitingMessages() {
        return maxWaitingMessages;
    }

    /** Tells whether this failure dead-letters a message at once. */
    public boolean deadLetters(Throwable failure) {
        return deadLetterOn.stream().anyMatch(type -> type.isInstance(failure));
    }

    /** Returns the pause for a message that has failed this many times, from 1 on. With jitter, each call differs. */
    public Duration pauseAfter(int failures) {
        Duration pause = firstPause;
        for (int left = Arguments.atLeast("failures", 1, failures) - 1;
                left > 0 && !pause.equals(longestPause);
                left--) {
            pause = pause.compareTo(longestPause.dividedBy(2)) > 0 ? longestPause : pause.multipliedBy(2);
        }
        long millionthsOff = (long) (jitter * ThreadLocalRandom.current().nextInt(1_000_000));
        return pause.minus(pause.dividedBy(1_000_000).multipliedBy(millionthsOff));
    }

    @Override
    public String toString() {
        return "Retry[from " + firstPause + " to " + longestPause + "]";
    }
}
