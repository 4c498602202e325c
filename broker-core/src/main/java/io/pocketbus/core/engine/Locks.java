package io.pocketbus.core.engine;

import io.pocketbus.core.BrokerEvent.Kind;
import org.jspecify.annotations.Nullable;

/**
 * A store's message locks outside sessions. They all last equally long, since an update of the entity drops them, so
 * the order in which they were taken or renewed is the order in which they expire.
 */
final class Locks extends Alarm {
    private final MessageStore store;
    private final Chain<MessageLock> held = new Chain<>();

    Locks(MessageStore store) {
        super(store.broker);
        this.store = store;
    }

    /** LCK-1 */
    MessageLock lock(StoredMessage stored, EngineReceiver receiver) {
        MessageLock lock = new MessageLock(store, stored, receiver, held);
        start(lock);
        return lock;
    }

    /** LCK-6 */
    void renew(MessageLock lock) {
        held.remove(lock);
        held.add(lock);
        start(lock);
        broker.events.emit(Kind.LOCK_RENEWED, store, lock.stored);
    }

    void lose(@Nullable EngineConnection holder, String why) {
        for (MessageLock lock : held.toList()) {
            if (lock.receiver.belongsTo(holder)) {
                Lifecycle.loseLock(lock, why);
            }
        }
    }

    @Override
    void ring() {
        for (MessageLock lock = held.first(); lock != null; lock = held.first()) {
            if (lock.until > broker.now) {
                ringBy(lock.until);
                return;
            }
            Lifecycle.expireLock(lock);
        }
    }

    private void start(MessageLock lock) {
        lock.until = broker.now + store.mailbox.lockNanos;
        ringBy(lock.until);
    }
}
