package io.pocketbus.bench.contender;

/** Builds orders and sends them. */
public interface Producer {
    void send(long number) throws Exception;

    /** Sends consecutive orders, in one call where the broker has one. */
    default void sendBatch(long first, int count) throws Exception {
        for (int i = 0; i < count; i++) {
            send(first + i);
        }
    }

    /** Waits until the broker holds all that was sent, where sending is asynchronous. */
    default void flush() throws Exception {}
}
