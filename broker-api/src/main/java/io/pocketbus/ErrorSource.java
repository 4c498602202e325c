package io.pocketbus;

/** What a processor was doing when something failed. */
public enum ErrorSource {
    /** Receiving a message. The processor pauses, and tries again. */
    RECEIVE,
    /** Running one of the application's handlers. */
    USER_CALLBACK,
    /** Completing a message after its handler returned. */
    COMPLETE,
    /** Abandoning or dead-lettering a message after its handler threw. */
    ABANDON,
    /** Renewing the lock of a message or a session. */
    RENEW_LOCK,
    /** Accepting a session. The processor pauses, and tries again. */
    ACCEPT_SESSION
}
