package io.pocketbus.core.time;

/** Looks for work that cannot announce itself as an activity, such as bytes on their way through a socket. */
interface Probe {
    /** Returns true if there is none. Otherwise it may first wait for a moment, and will be asked again. */
    boolean findsQuiet();
}
