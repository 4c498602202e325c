package io.pocketbus.internal;

/** The workers that a handler belongs to: those of its processor, or of its session. */
public interface Stoppable {
    /** Tells them to finish what they are doing and take on no more, without waiting. */
    void stop();

    /** Tells whether {@link #stop} was called. */
    boolean isStopping();
}
