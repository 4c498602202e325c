package io.pocketbus;

/** A sender, receiver or processor was used after it, its client or its namespace had been closed. */
public final class ClosedException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    /** Creates the exception. */
    public ClosedException(String message) {
        super(message);
    }
}
