package io.pocketbus.core;

/**
 * Which account of Service Bus to follow in the four cases where Microsoft's articles and reports of the live service
 * differ: a missing session id, a failed forward, the wording of dead-letter reasons, and whether a failing filter
 * dead-letters by default.
 */
public enum Dialect {
    /** As the articles say. The library's default. */
    DOCUMENTED,
    /** As SDK tests and users report the live service to behave. Choose this to test production code. */
    OBSERVED
}
