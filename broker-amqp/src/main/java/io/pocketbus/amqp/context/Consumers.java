package io.pocketbus.amqp.context;

import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.SessionLock;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A connection's open receivers, for what its other links have to ask or tell them. */
public final class Consumers {
    private final Set<Consumer> open = new LinkedHashSet<>();

    Consumers() {}

    /** Notes a receiver that has opened. */
    public void add(Consumer consumer) {
        open.add(consumer);
    }

    /** Forgets a receiver that has ended. */
    public void remove(Consumer consumer) {
        open.remove(consumer);
    }

    /** Returns the link through which the connection accepted a session. As in the broker, ids ignore case. */
    public @Nullable ReceiverLink holdingSession(EntityPath path, String sessionId) {
        return newestSessionLink(path, (consumer, lock) -> lock.sessionId().equalsIgnoreCase(sessionId));
    }

    /** Returns the link of that name, if it was accepted for a session of the entity. */
    public @Nullable ReceiverLink sessionLinkNamed(EntityPath path, String linkName) {
        return newestSessionLink(path, (consumer, lock) -> consumer.linkName().equals(linkName));
    }

    /** Lets the receivers notice that locks have ended other than through their own links. */
    public void locksMayHaveEnded() {
        open.forEach(Consumer::forgetEndedLocks);
    }

    /** Makes every receiver give back the messages that it has taken and not yet sent. */
    public void stopAll() {
        open.forEach(Consumer::stop);
    }

    /** A link whose session was lost stays open until it next receives, so the newest one is the one to ask. */
    private @Nullable ReceiverLink newestSessionLink(EntityPath path, BiPredicate<Consumer, SessionLock> wanted) {
        ReceiverLink newest = null;
        for (Consumer consumer : open) {
            SessionLock lock = consumer.entity().session();
            if (lock != null
                    && wanted.test(consumer, lock)
                    && consumer.path().toString().equalsIgnoreCase(path.toString())) {
                newest = consumer.entity();
            }
        }
        return newest;
    }

    /** One open receiver. */
    public interface Consumer {
        /** Returns the name that the client gave its link. */
        String linkName();

        /** Returns where it receives from. */
        EntityPath path();

        /** Returns its link in the broker. */
        ReceiverLink entity();

        /** Stops counting as busy with the messages whose locks have ended. */
        void forgetEndedLocks();

        /** Stops receiving, and gives back whatever the client has not been sent. */
        void stop();
    }
}
