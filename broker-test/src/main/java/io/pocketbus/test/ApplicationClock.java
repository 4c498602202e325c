package io.pocketbus.test;

/** Which clock the code under test reads, while the namespace is on virtual time. */
public enum ApplicationClock {
    /** It has been given {@code VirtualTime.clock()}, so it means the same by an instant as the namespace does. */
    VIRTUAL,
    /**
     * It calls {@code Instant.now()} or the like. Scheduled times, and the times that SDKs read from a message, are
     * shifted between the clocks: five minutes from now on one is five minutes from now on the other.
     */
    REAL
}
