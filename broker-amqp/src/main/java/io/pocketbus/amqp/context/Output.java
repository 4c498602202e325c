package io.pocketbus.amqp.context;

import io.pocketbus.amqp.transport.FrameSocket;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import java.util.ArrayDeque;
import java.util.ArrayList;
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

    /** Lets the links go on that were waiting for room. One that gets some goes to the back, so that none starves. */
    public void resumeLinks() {
        if (!stalled.isEmpty() && !socket.isCongested()) {
            List<Runnable> waiting = List.copyOf(stalled);
            List<Runnable> served = new ArrayList<>();
            stalled.clear();
            for (Runnable resume : waiting) {
                long before = socket.bytesQueued();
                resume.run();
                if (socket.bytesQueued() > before && stalled.remove(resume)) {
                    served.add(resume);
                }
            }
            stalled.addAll(served);
        }
    }

    /** Notes a message whose last byte has just been given to the socket. */
    public void queued(ReceiverLink link, Delivery delivery) {
        unflushed.add(new Unflushed(link, delivery, socket.bytesQueued()));
    }

    /** Gives back the messages that were still in this process when the socket closed, since no client has them. */
    public void releaseUnflushed() {
        forgetFlushed();
        while (!unflushed.isEmpty()) {
            Unflushed message = unflushed.removeFirst();
            message.link.release(List.of(message.delivery));
        }
    }

    /** Lets go of the messages that may have reached the client, so that an idle connection holds none. */
    public void forgetFlushed() {
        while (!unflushed.isEmpty() && unflushed.getFirst().endsAt <= socket.bytesFlushed()) {
            unflushed.removeFirst();
        }
    }

    private record Unflushed(ReceiverLink link, Delivery delivery, long endsAt) {}
}
