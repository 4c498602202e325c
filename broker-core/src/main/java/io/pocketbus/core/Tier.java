package io.pocketbus.core;

/** The Service Bus pricing tier whose features and limits a namespace has. */
public enum Tier {
    /** Queues and scheduling only, with a time to live of at most 14 days. */
    BASIC,
    /** Every feature, with messages of at most 256 KB. The default. */
    STANDARD,
    /** Every feature, with messages of up to 100 MB. */
    PREMIUM
}
