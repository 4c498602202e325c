package io.pocketbus.amqp.protocol;

import io.pocketbus.amqp.transport.EventLoop;
import io.pocketbus.amqp.transport.FrameSocket;
import org.jspecify.annotations.Nullable;

/** Keeps a quiet connection alive, and ends one whose client has fallen silent. Both go by real time (WIRE-3). */
public final class Heartbeats {
    /** Keeps a peer from having heartbeats sent to it without pause. */
    private static final long SHORTEST_TICK_MILLIS = 50;

    private final FrameSocket socket;
    private final long ownTimeoutMillis;
    private long clientsTimeoutMillis;
    private EventLoop.@Nullable Timer nextTick;
    private boolean heard;
    private long lastHeardMillis;
    private long queuedAtLastTick;

    /** Prepares to end the connection after that much silence. */
    public Heartbeats(FrameSocket socket, long ownTimeoutMillis) {
        this.socket = socket;
        this.ownTimeoutMillis = ownTimeoutMillis;
    }

    /** Starts to watch. A client whose time-out is zero wants no heartbeats. */
    public void start(long clientsTimeout) {
        clientsTimeoutMillis = clientsTimeout;
        tick();
    }

    /** Notes a frame from the client. */
    public void heard() {
        heard = true;
    }

    /** Stops watching. */
    public void stop() {
        if (nextTick != null) {
            nextTick.cancel();
        }
    }

    /** With four ticks in a time-out, and a frame in every second one, the client waits half of its own at most. */
    private void tick() {
        long now = socket.loop().millis();
        if (heard) {
            heard = false;
            lastHeardMillis = now;
        } else if (now - lastHeardMillis >= ownTimeoutMillis) {
            socket.abort(
                    "amqp:resource-limit-exceeded",
                    "The connection was idle for " + ownTimeoutMillis + " ms. Send heartbeats to keep it open.");
            return;
        }
        long queued = socket.bytesQueued();
        if (clientsTimeoutMillis > 0 && queued == queuedAtLastTick) {
            socket.writeHeartbeat();
        }
        queuedAtLastTick = queued;
        long timeout = clientsTimeoutMillis > 0 ? Math.min(clientsTimeoutMillis, ownTimeoutMillis) : ownTimeoutMillis;
        nextTick = socket.loop().schedule(Math.max(timeout / 4, SHORTEST_TICK_MILLIS), () -> socket.guard(this::tick));
    }
}
