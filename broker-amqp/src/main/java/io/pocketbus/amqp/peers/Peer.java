package io.pocketbus.amqp.peers;

import java.time.Duration;
import java.util.Map;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** The client library at the other end of a connection, with each way in which it has to be treated differently. */
public enum Peer {
    /** Microsoft's {@code azure-messaging-servicebus}. */
    JAVA_SDK,
    /** Microsoft's {@code azure-servicebus}. */
    PYTHON_SDK,
    /** Qpid JMS, by itself or inside Microsoft's {@code azure-servicebus-jms}. */
    JMS,

    /** Any client that plain AMQP serves well. */
    OTHER;

    /** The property by which a JMS client asks for JMS 2.0 mode. */
    public static final Symbol JMS_PROVIDER = Symbol.valueOf("com.microsoft:is-client-provider");

    private static final Symbol PRODUCT = Symbol.valueOf("product");

    /** Recognizes a peer by the properties of its {@code open} frame. */
    public static Peer of(@Nullable Map<Symbol, Object> properties) {
        return switch (String.valueOf(properties == null ? null : properties.get(PRODUCT))) {
            case "azure-messaging-servicebus" -> JAVA_SDK;
            case "azsdk-python-servicebus" -> PYTHON_SDK;
            case "QpidJMS" -> JMS;
            default -> properties != null && properties.containsKey(JMS_PROVIDER) ? JMS : OTHER;
        };
    }

    /** Java gives more credit than it has room for, and drops what does not fit. See {@link Pace}. */
    public boolean overflowsOnLargeCredit() {
        return this == JAVA_SDK;
    }

    /** Tells whether the condition of a detach is Java's for having dropped messages that it had no room for. */
    public boolean reportsOverflowWith(Symbol condition) {
        return this == JAVA_SDK && condition.toString().equals("delivery-buffer-overflow");
    }

    /**
     * Java compares only the kind of an answer with the kind that it asked for. Dead-lettering is asked for as
     * {@code rejected}, so a refusal in the usual form would look like success (WIRE-16).
     */
    public boolean takesRejectionForDeadLettering() {
        return this == JAVA_SDK;
    }

    /** Java takes any answer to a send in a transaction for success (WIRE-24). */
    public boolean ignoresAnswerToTransactionalSend() {
        return this == JAVA_SDK;
    }

    /**
     * Java never settles a message twice, even after a rollback. It waits on a disposition that was not answered as
     * settled until its time-out, and releases the message if the receiver closes first, which would fail the commit.
     */
    public boolean needsEveryDispositionSettled() {
        return this == JAVA_SDK;
    }

    /**
     * Qpid JMS compares a message's expiry with the real clock, and has one that seems expired deferred. It shows the
     * creation time as {@code JMSTimestamp}, and does not work out the time to live from it.
     */
    public boolean judgesExpiryItself() {
        return this == JMS;
    }

    /**
     * Qpid JMS settles whatever the application has seen before it detaches. The rest it had only prefetched, and it
     * releases those after the link has ended, or not at all.
     */
    public boolean leavesOnlyPrefetchUnsettled() {
        return this == JMS;
    }

    /** Python reads every string as bytes, so the ids of a message that it sends again come back as binary. */
    public boolean sendsTextIdsAsBinary() {
        return this == PYTHON_SDK;
    }

    /** Python names 1 MB as the largest message on every receiver, and reads those of any size. */
    public boolean understatesMaxMessageSize() {
        return this == PYTHON_SDK;
    }

    /**
     * Returns how long a waiting receiver stays attached after its session's lock has run out. A Python program that
     * waits for just as long as the lock lasts ends quietly on Azure, and would otherwise race with the detach.
     */
    public Duration graceAfterSessionLock() {
        return this == PYTHON_SDK ? Duration.ofSeconds(2) : Duration.ZERO;
    }
}
