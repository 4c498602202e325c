package io.pocketbus.amqp.protocol;

import org.apache.qpid.protonj2.types.transport.Attach;
import org.apache.qpid.protonj2.types.transport.Detach;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Flow;
import org.apache.qpid.protonj2.types.transport.Role;
import org.jspecify.annotations.Nullable;

/** The endpoint's end of a link that a client has attached. Its answer may be withheld for as long as need be. */
public abstract sealed class Link permits Sender, Receiver {
    final Session session;
    final int handle;

    /** How many deliveries the link has carried. It wraps around. */
    int deliveryCount;

    /** How many more it may carry. */
    int credit;

    private final Attach asked;
    private final Attach answer;
    private final boolean repeatsName;
    private State state = State.UNANSWERED;
    private @Nullable Owner owner;
    private @Nullable Detach clientsDetach;
    private boolean endedByClient;

    Link(Session session, Attach asked, Role role, boolean repeatsName) {
        this.session = session;
        this.asked = asked;
        this.repeatsName = repeatsName;
        handle = (int) asked.getHandle();
        answer = new Attach()
                .setName(asked.getName())
                .setHandle(handle)
                .setRole(role)
                .setSenderSettleMode(asked.getSenderSettleMode())
                .setReceiverSettleMode(asked.getReceiverSettleMode());
    }

    /** Returns the AMQP session that the link is on. */
    public final Session session() {
        return session;
    }

    /** Returns the client's attach. */
    public final Attach asked() {
        return asked;
    }

    /** Returns the answer, which has no source or target until they are set. */
    public final Attach answer() {
        return answer;
    }

    /** Tells whether another link of the session, in the same direction, has this one's name. */
    public final boolean repeatsName() {
        return repeatsName;
    }

    /** Returns what serves the link. */
    public final @Nullable Owner owner() {
        return owner;
    }

    /** Sets what serves the link. */
    public final void owner(Owner value) {
        owner = value;
    }

    /** Returns how many more deliveries the link may carry. */
    public final int credit() {
        return credit;
    }

    /** Sends the answer, unless it has been sent or the link has ended. */
    public final void open() {
        if (state == State.UNANSWERED) {
            state = State.OPEN;
            session.flow.frames.attach(answer);
        }
    }

    /** Tells whether the attach has been answered, and the endpoint has not detached. */
    public final boolean isOpen() {
        return state == State.OPEN;
    }

    /** Detaches, unless the link has ended. The attach is answered first if it is still owed (WIRE-7). */
    public final void detach(@Nullable ErrorCondition error) {
        open();
        if (isOpen()) {
            end();
            session.flow.frames.detach(handle, clientsDetach == null || clientsDetach.getClosed(), error);
        }
    }

    /** Returns the client's detach, once it has come. */
    public final @Nullable Detach clientsDetach() {
        return clientsDetach;
    }

    /** Tells whether the client itself has ended the link, its AMQP session or its connection. */
    public final boolean wasEndedByClient() {
        return endedByClient;
    }

    abstract void onFlow(Flow flow);

    abstract void forgetDeliveries();

    final boolean hasEnded() {
        return state == State.ENDED;
    }

    final void sendFlow(boolean drain) {
        if (isOpen()) {
            session.flow.send(new Flow()
                    .setHandle(handle)
                    .setDeliveryCount(deliveryCount)
                    .setLinkCredit(credit)
                    .setDrain(drain));
        }
    }

    final void onDetach(Detach detach) {
        clientsDetach = detach;
        tellOwner(true);
        detach(null);
    }

    /** Ends the link without a frame, since its AMQP session or its connection has ended. */
    final void discard(boolean byClient) {
        tellOwner(byClient);
        end();
    }

    private void tellOwner(boolean byClient) {
        endedByClient = byClient;
        if (owner != null) {
            owner.onGone();
        }
    }

    private void end() {
        state = State.ENDED;
        forgetDeliveries();
    }

    /** What serves a link. */
    public interface Owner {
        /** Says that the client has detached, or that the AMQP session or the connection has ended. Called once. */
        void onGone();
    }

    private enum State {
        UNANSWERED,
        OPEN,
        ENDED
    }
}
