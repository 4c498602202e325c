package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.NOT_ALLOWED;
import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.ClosedException;
import io.pocketbus.MessageAlreadySettledException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** The model's receiver. */
final class Link {
    final int client;
    final EntityPath path;
    final List<Receipt> receipts = new ArrayList<>();
    Store store;
    Store.Session session;
    boolean closed;

    private final Namespace namespace;
    private final boolean deletes;
    private long nextToPeek;

    Link(Namespace namespace, int client, EntityPath path, ServiceBusReceiveMode mode) {
        this.namespace = namespace;
        this.client = client;
        this.path = path;
        deletes = mode == ServiceBusReceiveMode.RECEIVE_AND_DELETE;
    }

    boolean holdsSession() {
        return session != null && equals(session.holder);
    }

    /** RCV-7, SET-8 */
    void checkOpen() {
        require(!closed, ClosedException.class);
    }

    /** ENT-5, SES-13 */
    void resolve() {
        checkOpen();
        if (store == null || store.entity.deleted) {
            Store found = namespace.find(path).store(path.subQueue());
            Entity first = namespace.use(client, found.entity);
            require(client != Bus.CROSS_ENTITY || first.root.equals(found.entity.root), NOT_ALLOWED); // TXN-7
            store = found;
        }
        require(session == null || holdsSession(), SessionLockLostException.class);
    }

    /** TTL-5, SES-4 */
    void beginReceiving(boolean withSession) {
        beginReading();
        store.expireAvailable();
        namespace.forwarding.run();
        require(store.hasSessions() == withSession, NOT_ALLOWED);
    }

    List<Seen> take(int maxCount) {
        List<Seen> taken = new ArrayList<>();
        while (taken.size() < maxCount && !store.available(session).isEmpty()) {
            taken.add(deliver(store.next(session)));
        }
        return taken;
    }

    /** DEF-3, DEF-5, DEF-6, DEF-8, SES-19 */
    List<Seen> takeDeferred(List<Long> numbers) {
        beginReading();
        require(store.hasSessions() == (session != null), NOT_ALLOWED);
        Set<Message> found = new LinkedHashSet<>();
        for (long number : numbers) {
            Message message = store.of(session).stream()
                    .filter(each ->
                            each.number == number && each.state == ServiceBusMessageState.DEFERRED && each.lock == null)
                    .findFirst()
                    .orElseThrow(() -> new Refusal(MessageNotFoundException.class));
            if (store.hasExpired(message)) {
                store.expire(message);
                throw new Refusal(MessageNotFoundException.class);
            }
            found.add(message);
        }
        return found.stream().map(this::deliver).toList();
    }

    /** PEEK-1 to PEEK-7 */
    List<Seen> peek(int maxCount, Long from) {
        checkOpen();
        if (namespace.isObserved()
                && session == null
                && path.subQueue() == null
                && namespace.find(path).isTopic()) {
            Entity topic = namespace.find(path);
            require(!topic.is(EntityStatus.RECEIVE_DISABLED), MessagingEntityDisabledException.class);
            topic.accessed();
            return show(topic.scheduled.stream(), maxCount, from);
        }
        beginReading();
        Stream<Message> scheduled = store.entity.scheduled.stream()
                .filter(message ->
                        store.subQueue == null && (session == null || session.id.equals(message.content.sessionId())));
        return show(Stream.concat(store.of(session).stream(), scheduled), maxCount, from);
    }

    private List<Seen> show(Stream<Message> messages, int maxCount, Long from) {
        List<Seen> shown = messages.filter(message -> message.number >= Objects.requireNonNullElse(from, nextToPeek))
                .sorted(Comparator.comparingLong(message -> message.number))
                .limit(maxCount)
                .map(message -> message.shown(null))
                .toList();
        shown.forEach(seen -> nextToPeek = seen.number() + 1);
        return shown;
    }

    /** LCK-9, SES-15 */
    void close() {
        closed = true;
        namespace.failCalls(this::equals, ClosedException.class);
        if (holdsSession()) {
            store.free(session, false);
        }
    }

    private void beginReading() {
        resolve();
        store.checkReadable();
        store.entity.accessed();
    }

    /** RCV-2, RCV-3, LCK-1, SES-12 */
    private Seen deliver(Message message) {
        Receipt receipt = new Receipt(this, message);
        receipts.add(receipt);
        if (deletes) {
            store.remove(message);
        } else {
            message.lock = receipt;
            receipt.until = session == null ? namespace.now.plus(store.options().lockDuration()) : null;
        }
        return message.shown(receipt.until);
    }

    /** One delivery. It is the message's lock for as long as the message says so. */
    static final class Receipt {
        final Link link;
        final Message message;
        Instant until;
        boolean settled;
        boolean settledInOpenTransaction;

        Receipt(Link link, Message message) {
            this.link = link;
            this.message = message;
        }

        boolean isHeld() {
            return equals(message.lock);
        }

        /** SET-6 to SET-8: what the client sees for itself. */
        void checkUnsettled() {
            link.checkOpen();
            require(!link.deletes, IllegalStateException.class);
            require(!settled, MessageAlreadySettledException.class);
        }

        /** SET-5, LCK-7, SES-13 */
        void checkHeld() {
            require(link.session == null || link.holdsSession(), SessionLockLostException.class);
            require(isHeld(), MessageLockLostException.class);
        }
    }
}
