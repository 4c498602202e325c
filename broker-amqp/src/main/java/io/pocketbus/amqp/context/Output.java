package io.pocketbus.amqp.context;

import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The sending side of a connection: the links that wait for room, and the messages that have not yet left. */
public final class Output {
    private final FrameSocket socket;
    private final Set<Runnable> stalled = new LinkedHashSet<>();
    private final Deque<Unflushed> unflushed = new ArrayDeque<>();

    Output(FrameSocket socket) {
        this.socket = socket;
    }

    /** Tells whether the socket has so much to write that links should hold their messages back. */
    public boolean isCongested() {
        return socket.isCongested();
    }

    /** Runs the task once, when the socket or an AMQP session's window may have room again. */
    public void awaitRoom(Runnable resume) {
        stalled.add(resume);
    }

    /** Undoes {@link #awaitRoom}. */
    public void stopAwaiting(Runnable resume) {
        stalled.remove(resume);
    }

    /** Lets the links go on that were waiting for room. */
    public void resumeLinks() {
        if (!stalled.isEmpty() && !socket.isCongested()) {
            List<Runnable> waiting = List.copyOf(stalled);
            stalled.clear();
            waiting.forEach(Runnable::run);
        }
    }

    /** Notes a message whose last byte has just been given to the socket. */
    public void queued(ReceiverLink link, Delivery delivery) {
        forgetFlushed();
        unflushed.add(new Unflushed(link, delivery, socket.bytesQueued()));
    }

    /** Gives back the messages that were still in this process when the socket closed, since no client has them. */
    public void releaseUnflushed() {
        forgetFlushed();
        for (Unflushed message : unflushed) {
            message.link.release(List.of(message.delivery));
        }
        unflushed.clear();
    }

    private void forgetFlushed() {
        while (!unflushed.isEmpty() && unflushed.getFirst().endsAt <= socket.bytesFlushed()) {
            unflushed.removeFirst();
        }
    }

    private record Unflushed(ReceiverLink link, Delivery delivery, long endsAt) {}
}
