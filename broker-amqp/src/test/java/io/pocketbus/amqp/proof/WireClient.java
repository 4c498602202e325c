package io.pocketbus.amqp.proof;

import io.pocketbus.proof.concurrency.Source;
import java.util.List;

/** One connection of the soak, in some protocol. It either sends, or receives from one place. */
interface WireClient {
    /** A message, and whatever its protocol needs to settle it. */
    record Item(int number, String session, Object handle) {}

    /** Where to receive from, and whether by receive-and-delete. */
    record Inbox(Source source, boolean deadLetters, boolean deletes) {
        String path() {
            return deadLetters ? source.deadLetterPath() : source.path();
        }

        boolean usesSessions() {
            return source.hasSessions && !deadLetters;
        }
    }

    /** The receiver has ended for an ordinary reason: there was no session, or its lock has run out. */
    final class Detached extends Exception {
        private static final long serialVersionUID = 1L;
    }

    /** Tells whether sends and completions wait for {@link #commit}. */
    boolean isTransacted();

    /** Returns once all have been acknowledged. */
    void send(String address, List<Item> messages) throws Exception;

    /** Returns what comes within a few milliseconds. No credit is left afterwards, unless the client prefetches. */
    List<Item> receive(Inbox inbox, int most) throws Exception;

    /** Returns false if the lock was lost. */
    boolean complete(Item message) throws Exception;

    /** Abandons the message or dead-letters it, and rolls back the transaction if there is one. */
    void reject(Item message) throws Exception;

    /** Returns false if it was rolled back because a lock was lost. */
    boolean commit() throws Exception;

    void rollBack() throws Exception;

    /** Ends the connection as its protocol asks, or frees what it holds if it has been cut. */
    void close() throws Exception;
}
