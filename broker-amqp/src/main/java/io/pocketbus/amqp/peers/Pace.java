package io.pocketbus.amqp.peers;

import java.util.function.LongSupplier;

/**
 * Slows a link for the Java SDK, whose buffers are sure to hold only 320 deliveries whatever credit it gave. When more
 * arrive than its threads have taken, it closes the link and drops them, which loses messages that were received and
 * deleted. So a larger credit is served at the rate of Azure's Standard tier, one message a millisecond, plus one for
 * each that the client settles.
 */
public final class Pace {
    /** How long to wait when nothing is allowed. */
    public static final long PAUSE_MILLIS = 10;

    /** One buffer of 256, and the quarter of a second one that is free before it asks the first for more. */
    private static final int SAFE_CREDIT = 320;

    private static final int BURST = 128;

    private final LongSupplier realMillis;
    private final boolean needed;
    private boolean slowed;
    private long allowance;
    private long lastMillis;

    /** Creates the pace of one link. */
    public Pace(Peer peer, LongSupplier realMillis) {
        this.realMillis = realMillis;
        needed = peer.overflowsOnLargeCredit();
    }

    /** Returns how much of the credit may be used now. */
    public int allow(int credit) {
        if (!slowed && !(needed && credit > SAFE_CREDIT)) {
            return credit;
        }
        long now = realMillis.getAsLong();
        allowance = slowed ? Math.min(BURST, allowance + now - lastMillis) : BURST;
        lastMillis = now;
        slowed = true;
        return (int) Math.max(0, Math.min(credit, allowance));
    }

    /** Notes that a message was sent. */
    public void sent(int creditLeft) {
        allowance--;
        slowed &= creditLeft > 0;
    }

    /** Notes that the client has settled a message, which has therefore left its buffers. */
    public void settled() {
        allowance++;
    }
}
