package io.pocketbus.amqp.links;

import io.pocketbus.amqp.transport.EventLoop;
import java.util.Map;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.types.Symbol;

/**
 * Slows a link for the Java SDK, which buffers 512 deliveries whatever credit it gave. When more arrive than its
 * threads have taken, it closes the link and drops them, which loses messages that were received and deleted. So a
 * larger credit is served at the rate of Azure's Standard tier, plus one message for each that the client settles.
 */
final class Pace {
    /** How long to wait when nothing is allowed. */
    static final long PAUSE_MILLIS = 10;

    private static final int SAFE_CREDIT = 500;
    private static final int BURST = 128;

    private final EventLoop clock;
    private final boolean needed;
    private boolean slowed;
    private long allowance;
    private long lastMillis;

    Pace(EventLoop clock, Link<?> link) {
        this.clock = clock;
        Map<Symbol, Object> client = link.getConnection().getRemoteProperties();
        needed = client != null && "azure-messaging-servicebus".equals(client.get(Symbol.valueOf("product")));
    }

    /** Returns how much of the credit may be used now. */
    int allow(int credit) {
        if (!slowed && !(needed && credit > SAFE_CREDIT)) {
            return credit;
        }
        long now = clock.millis();
        // One message a millisecond.
        allowance = slowed ? Math.min(BURST, allowance + now - lastMillis) : BURST;
        lastMillis = now;
        slowed = true;
        return (int) Math.max(0, Math.min(credit, allowance));
    }

    void sent(int creditLeft) {
        allowance--;
        slowed &= creditLeft > 0;
    }

    void settled() {
        allowance++;
    }
}
