package io.pocketbus.bench.contender;

import java.time.Duration;
import java.util.function.LongConsumer;

/** Receives orders, hands each one's number to a handler, and then settles it on its own. */
public interface Consumer {
    /** How long to wait for a message that is known to have been sent. */
    Duration PATIENCE = Duration.ofSeconds(20);

    /** Returns false if nothing came in time. */
    boolean receive(Duration wait, LongConsumer handler) throws Exception;

    /** Receives exactly so many orders, in as few calls as the broker allows. */
    default void receiveAll(int count, LongConsumer handler) throws Exception {
        for (int i = 0; i < count; i++) {
            if (!receive(PATIENCE, handler)) {
                throw missing(count - i);
            }
        }
    }

    static IllegalStateException missing(int count) {
        return new IllegalStateException(count + " messages were sent but did not arrive.");
    }
}
