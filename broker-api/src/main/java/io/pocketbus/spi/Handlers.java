package io.pocketbus.spi;

/**
 * Marks the threads that are running a processor's handler. A handler frees memory by finishing its message, so a back
 * end whose memory budget is spent still takes the handler's sends, up to a fixed headroom.
 */
public final class Handlers {
    private static final ThreadLocal<Boolean> RUNNING = ThreadLocal.withInitial(() -> false);

    private Handlers() {}

    /** Marks this thread, and returns what to give to {@link #exit}. */
    public static boolean enter() {
        boolean outer = RUNNING.get();
        RUNNING.set(true);
        return outer;
    }

    /** Undoes {@link #enter}. */
    public static void exit(boolean outer) {
        RUNNING.set(outer);
    }

    /** Tells whether this thread is running a handler. */
    public static boolean isRunningOnThisThread() {
        return RUNNING.get();
    }
}
