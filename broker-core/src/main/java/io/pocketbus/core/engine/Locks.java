package io.pocketbus.core.engine;

import org.jspecify.annotations.Nullable;

/**
 * A store's locks on messages, or on sessions. They all last equally long, since an update of the entity drops them, so
 * the order in which they were taken or renewed is the order in which they expire.
 *
 * @param <L> the kind of lock
 */
final class Locks<L extends Lock<L>> extends Alarm {
    /** A lock takes itself out when it ends. */
    final Chain<L> held = new Chain<>();

    private final MessageStore store;

    Locks(MessageStore store) {
        super(store.broker);
        this.store = store;
    }

    /** LCK-1, SES-11 */
    void start(L lock) {
        held.add(lock);
        lock.until = broker.now + store.mailbox.lockNanos;
        ringBy(lock.until);
    }

    /** LCK-6 */
    void renew(L lock) {
        held.remove(lock);
        start(lock);
    }

    /** Takes away one connection's locks, or with null everybody's. */
    void lose(@Nullable EngineConnection holder, String why) {
        if (!held.isEmpty()) {
            Chore.start(root(), held.cursor(), lock -> {
                if (lock.receiver.belongsTo(holder)) {
                    lock.lose(why);
                }
            });
        }
    }

    @Override
    Destination root() {
        return store.root();
    }

    @Override
    void ring() {
        for (L lock = held.first(); lock != null; lock = held.first()) {
            if (lock.until > broker.now || broker.slice.isSpent()) {
                ringBy(lock.until);
                return;
            }
            lock.expire();
            broker.slice.spend(1);
        }
    }
}
