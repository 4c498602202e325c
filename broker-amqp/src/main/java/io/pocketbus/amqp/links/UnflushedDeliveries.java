package io.pocketbus.amqp.links;

import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The messages that sit in a socket's output buffer. If the socket is lost, no client has seen them. */
final class UnflushedDeliveries {
    private final FrameSocket socket;
    private final Deque<Entry> entries = new ArrayDeque<>();

    UnflushedDeliveries(FrameSocket socket) {
        this.socket = socket;
    }

    /** Notes a message whose last byte has just been queued. */
    void add(ReceiverLink link, Delivery delivery) {
        forgetFlushed();
        entries.add(new Entry(link, delivery, socket.bytesQueued()));
    }

    void releaseAll() {
        forgetFlushed();
        for (Entry entry : entries) {
            entry.link.release(List.of(entry.delivery));
        }
        entries.clear();
    }

    private void forgetFlushed() {
        while (!entries.isEmpty() && entries.getFirst().endsAt <= socket.bytesFlushed()) {
            entries.removeFirst();
        }
    }

    private record Entry(ReceiverLink link, Delivery delivery, long endsAt) {}
}
