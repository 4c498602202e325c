package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.NOT_ALLOWED;
import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.SessionCannotBeLockedException;
import io.pocketbus.SessionLockLostException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.Settlement.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** The model's messages at one path, in one list, and what happens to them there. */
final class Store {
    final Entity entity;
    final ServiceBusSubQueue subQueue;
    final List<Message> messages = new ArrayList<>();
    final Map<String, Session> sessions = new TreeMap<>();

    /** The free sessions that have an available message, the longest so first (SES-8). */
    final List<Session> acceptable = new ArrayList<>();

    /** The held sessions, in the order their locks end. */
    final List<Session> held = new ArrayList<>();

    private final Namespace namespace;
    private final Session noSession = new Session(null);

    Store(Entity entity, ServiceBusSubQueue subQueue) {
        this.entity = entity;
        this.subQueue = subQueue;
        namespace = entity.namespace;
    }

    ReceivableOptions options() {
        return (ReceivableOptions) entity.options;
    }

    /** DLQ-13 */
    boolean hasSessions() {
        return subQueue == null && entity.requiresSession();
    }

    String forwardsTo() {
        if (subQueue == null) {
            return options().forwardTo();
        }
        return subQueue == ServiceBusSubQueue.DEAD_LETTER ? options().forwardDeadLetteredMessagesTo() : null;
    }

    /** ENT-13, FWD-5, FWD-10 */
    void checkReadable() {
        require(!entity.is(EntityStatus.RECEIVE_DISABLED), MessagingEntityDisabledException.class);
        require(forwardsTo() == null, NOT_ALLOWED);
    }

    /** Returns a session's messages, or with null all. */
    List<Message> of(Session session) {
        return messages.stream()
                .filter(message -> session == null || session.id.equals(message.content.sessionId()))
                .toList();
    }

    List<Message> available(Session session) {
        return of(session).stream().filter(Message::isAvailable).toList();
    }

    /** RCV-1, PAR-3. That partitions take turns upwards is the engine's choice. */
    Message next(Session session) {
        Session turns = session == null ? noSession : session;
        List<Message> available = available(session);
        Message next = available.stream()
                .filter(message -> message.partition() > turns.lastPartition)
                .findFirst()
                .orElse(available.get(0));
        turns.lastPartition = next.partition();
        return next;
    }

    void add(Message message) {
        messages.add(message);
        messages.sort(Comparator.comparingLong(each -> each.number));
        if (hasSessions()) {
            sessions.computeIfAbsent(message.content.sessionId(), Session::new);
        }
        offered();
    }

    /** DLQ-6, DLQ-7 */
    void addDeadLetter(Message message, String reason) {
        namespace.note("dead letter: " + reason);
        message.content = message.content.toBuilder()
                .applicationProperty(Delivery.DEAD_LETTER_REASON, reason)
                .build();
        message.state = ServiceBusMessageState.ACTIVE;
        add(message);
    }

    void remove(Message message) {
        messages.remove(message);
        message.lock = null;
        reviewSessions();
    }

    int purge() {
        List<Message> all = of(null);
        all.forEach(this::remove);
        return all.size();
    }

    void clear() {
        purge();
        loseLocks(link -> true);
        sessions.values().forEach(session -> session.state = null);
        reviewSessions();
    }

    /** SET-1 to SET-4, DEF-2 */
    void settle(Message message, Outcome outcome, String tag) {
        message.lock = null;
        if (tag != null) {
            message.content =
                    message.content.toBuilder().applicationProperty("tag", tag).build();
        }
        switch (outcome) {
            case COMPLETE -> remove(message);
            case ABANDON -> unlock(message, true);
            case DEFER -> {
                message.state = ServiceBusMessageState.DEFERRED;
                message.deliveryCount += subQueue == null ? 1 : 0;
                deadLetterIfSpent(message);
            }
            case DEAD_LETTER -> deadLetter(message, "Rejected");
        }
    }

    /** LCK-3, LCK-4, TTL-6, DEF-4, DLQ-5 */
    void unlock(Message message, boolean counts) {
        message.lock = null;
        message.deliveryCount += counts && subQueue == null ? 1 : 0;
        if (hasExpired(message)) {
            expire(message);
        } else if (!(counts && deadLetterIfSpent(message)) && message.isAvailable()) {
            offered();
        }
    }

    /** LCK-8. That sessions come free in the order they were locked or renewed is the engine's choice. */
    void loseLocks(Predicate<Link> whose) {
        for (Session session : List.copyOf(held)) {
            if (whose.test(session.holder)) {
                free(session, false);
            }
        }
        for (Message message : of(null)) {
            if (message.lock != null && whose.test(message.lock.link)) {
                unlock(message, false);
            }
        }
    }

    /** SES-6, SES-11 */
    void hold(Session session, Link link) {
        require(session.holder == null, SessionCannotBeLockedException.class);
        session.holder = link;
        renew(session);
        link.session = session;
        reviewSessions();
    }

    /** SES-11 */
    void renew(Session session) {
        session.until = namespace.now.plus(options().lockDuration());
        held.remove(session);
        held.add(session);
    }

    /** SES-13 to SES-15. The expired messages go last, and take the others with them. */
    void free(Session session, boolean counts) {
        namespace.failCalls(session.holder::equals, SessionLockLostException.class);
        of(session).stream()
                .filter(message -> message.lock != null)
                .sorted(Comparator.comparing(this::hasExpired))
                .forEachOrdered(message -> unlock(message, counts));
        session.holder = null;
        held.remove(session);
        reviewSessions();
    }

    /** Ends every lock as if it had run out. Sessions then queue in the order of their first messages. */
    void restart() {
        List<Message> locked =
                messages.stream().filter(message -> message.lock != null).toList();
        for (Message message : locked) {
            message.lock = null;
            message.deliveryCount += subQueue == null ? 1 : 0;
        }
        noSession.lastPartition = -1;
        held.clear();
        sessions.values().forEach(session -> session.holder = null);
        offered();
        acceptable.sort(Comparator.comparingLong(session -> available(session).get(0).number));
        locked.stream().filter(message -> !hasExpired(message)).forEach(this::deadLetterIfSpent);
        locked.stream()
                .filter(message -> hasExpired(message) && messages.contains(message))
                .forEach(this::expire);
    }

    /** DLQ-4 */
    boolean hasExpired(Message message) {
        return subQueue == null && namespace.hasCome(message.expiresAt());
    }

    /** TTL-5 */
    void expireAvailable() {
        for (Message message : available(null)) {
            if (messages.contains(message) && hasExpired(message)) {
                expire(message);
            }
        }
    }

    /** TTL-7, TTL-9 */
    void expire(Message expired) {
        for (Message message : hasSessions() ? of(sessions.get(expired.content.sessionId())) : List.of(expired)) {
            if (message.lock == null) {
                namespace.note(message.equals(expired) ? "expiry" : "expiry with the session");
                remove(message);
                if (options().deadLetteringOnMessageExpiration()) {
                    entity.deadLetter(message, "TTLExpiredException");
                }
            }
        }
    }

    /** LCK-5 */
    private boolean deadLetterIfSpent(Message message) {
        boolean spent = subQueue == null && message.deliveryCount >= options().maxDeliveryCount();
        if (spent) {
            deadLetter(message, "MaxDeliveryCountExceeded");
        }
        return spent;
    }

    private void deadLetter(Message message, String reason) {
        remove(message);
        entity.deadLetter(message, reason);
    }

    private void offered() {
        reviewSessions();
        namespace.forwarding.review(this);
    }

    private void reviewSessions() {
        for (Session session : sessions.values()) {
            if (session.holder != null || available(session).isEmpty()) {
                acceptable.remove(session);
            } else if (!acceptable.contains(session)) {
                acceptable.add(session);
            }
        }
        sessions.values()
                .removeIf(session -> session.holder == null
                        && session.state == null
                        && of(session).isEmpty());
    }

    static final class Session {
        final String id;
        Link holder;
        Instant until;
        String state;
        private int lastPartition = -1;

        Session(String id) {
            this.id = id;
        }
    }
}
