package io.pocketbus;

/** When a received message is settled. */
public enum ServiceBusReceiveMode {
    /** The message is locked until the receiver settles it or the lock ends: at least once. */
    PEEK_LOCK,
    /** The message is removed as it is delivered: at most once. */
    RECEIVE_AND_DELETE
}
