package io.pocketbus;

/** How a stored message can be reached. */
public enum ServiceBusMessageState {
    /** By an ordinary receive, unless it is locked. */
    ACTIVE,
    /** Only by its sequence number. */
    DEFERRED,
    /** Not before its scheduled time. */
    SCHEDULED
}
