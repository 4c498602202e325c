package io.pocketbus;

/** The holding areas that every queue and subscription has. */
public enum ServiceBusSubQueue {
    /** Messages that could not be delivered or processed. */
    DEAD_LETTER,
    /** Messages that this entity could not pass on to another. */
    TRANSFER_DEAD_LETTER
}
