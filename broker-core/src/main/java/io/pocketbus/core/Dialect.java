package io.pocketbus.core;

/**
 * Which account of Service Bus to follow where Microsoft's articles and reports of the live service differ. The manual's
 * reference lists the cases; those that concern one message are a {@link Case}.
 */
public enum Dialect {
    /** As the articles say. The library's default. */
    DOCUMENTED,
    /** As SDK tests and users report the live service to behave. Choose this to test production code. */
    OBSERVED;

    /** A way in which the dialects treat a message differently. */
    public enum Case {
        /** A message without a session id is sent to a session queue: it is dead-lettered, or the send is refused. */
        MISSING_SESSION_ID,
        /** Forwarding cannot deliver a message: it goes to the transfer dead-letter queue, or to the ordinary one. */
        FAILED_FORWARD,
        /** A rule fails in a subscription that was not told what to do then: the copy is dropped, or dead-lettered. */
        FILTER_EXCEPTION,
        /** A dead-letter reason is worded differently. The message's fate is the same. */
        REASON_WORDING
    }
}
