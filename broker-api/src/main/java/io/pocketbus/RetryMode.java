package io.pocketbus;

/** How the pause between a remote back end's attempts grows. */
public enum RetryMode {
    /** Each pause is twice the one before. */
    EXPONENTIAL,
    /** Every pause is the same. */
    FIXED
}
