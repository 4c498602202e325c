package io.pocketbus.core;

/** A listener's place in the stream of events. */
public interface ListenerRegistration extends AutoCloseable {
    /** Ends the registration. Events that have already happened are still delivered. */
    @Override
    void close();
}
