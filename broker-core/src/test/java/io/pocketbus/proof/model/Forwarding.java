package io.pocketbus.proof.model;

import static io.pocketbus.proof.model.Refusal.require;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import java.util.ArrayList;
import java.util.List;

/** The model's auto-forwarding and send-via. That sources move their backlogs in turn is the engine's choice. */
final class Forwarding {
    private final Namespace namespace;
    private final List<Store> turns = new ArrayList<>();

    Forwarding(Namespace namespace) {
        this.namespace = namespace;
    }

    void review(Store store) {
        if (store.forwardsTo() != null && !turns.contains(store)) {
            turns.add(store);
        }
    }

    /** FWD-11 */
    void reviewWaitingDeadLetters() {
        List<Store> freed = namespace.stores().stream()
                .filter(store -> store.subQueue != null
                        && !turns.contains(store)
                        && canMove(store)
                        && isOpen(store.forwardsTo()))
                .toList();
        if (freed.size() > 1) {
            throw new Unspecified("two dead-letter queues resume forwarding at once");
        }
        freed.forEach(this::review);
    }

    /** Returns whether any source had a turn. */
    boolean run() {
        boolean ran = !turns.isEmpty();
        while (!turns.isEmpty()) {
            drain(turns.remove(0));
        }
        return ran;
    }

    void drain(Store source) {
        if (canMove(source)) {
            source.expireAvailable();
        }
        boolean moving = true;
        while (moving && canMove(source)) {
            moving = move(source, source.hasSessions() ? source.available(null).get(0) : source.next(null));
        }
    }

    boolean wouldTake(String target, ServiceBusMessage content) {
        return reasonAgainst(target, content) == null;
    }

    /** TXN-7, TXN-8 */
    void sendVia(Entity via, Entity to, ServiceBusMessage content, long promised) {
        String reason = reasonAgainst(to.path.name(), content);
        if (reason == null) {
            namespace.note("send-via");
            namespace.find(to.path).accept(Message.sent(content, 1), to.deleted ? Entity.NO_NUMBER : promised);
        } else {
            namespace.note("failed send-via");
            Message kept = Message.sent(content, 0).limitedBy(via.root).stamp(via.nextNumber(0), namespace.now);
            kept.undeliveredTo = to;
            via.store(ServiceBusSubQueue.TRANSFER_DEAD_LETTER).addDeadLetter(kept, reason);
        }
    }

    private static boolean canMove(Store source) {
        return source.forwardsTo() != null
                && !source.entity.is(EntityStatus.RECEIVE_DISABLED)
                && !source.available(null).isEmpty();
    }

    private boolean isOpen(String target) {
        return namespace.entities.containsKey(target)
                && !namespace.entities.get(target).is(EntityStatus.SEND_DISABLED);
    }

    /** FWD-6 to FWD-11 */
    private boolean move(Store source, Message message) {
        boolean deadLetter = source.subQueue != null;
        boolean spent = message.hops >= (deadLetter ? 8 : 4);
        if (deadLetter && !spent && !isOpen(source.forwardsTo())) {
            if (source.available(null).stream()
                            .map(Message::partition)
                            .distinct()
                            .count()
                    > 1) {
                throw new Unspecified("dead letters of several partitions wait to be forwarded");
            }
            namespace.note("dead letter waits");
            return false;
        }
        source.remove(message);
        String tooFar =
                namespace.isObserved() ? "Maximum transfer hop count is exceeded." : "MaxTransferHopCountExceeded";
        String reason = spent ? tooFar : reasonAgainst(source.forwardsTo(), message.content);
        if (reason == null) {
            namespace.note(deadLetter ? "dead letter forwarded" : "forward");
            Message onward = deadLetter
                    ? new Message(
                            message.content,
                            message.hops + 1,
                            message.content.timeToLive(),
                            source.entity.path.toString())
                    : new Message(message.content, message.hops + 1, message.timeToLive, message.deadLetterSource);
            namespace.entities.get(source.forwardsTo()).accept(onward, Entity.NO_NUMBER);
        } else if (deadLetter || !(namespace.isObserved() || reason.equals(withoutSessionId()))) {
            source.entity.store(ServiceBusSubQueue.TRANSFER_DEAD_LETTER).addDeadLetter(message, reason);
        } else {
            source.entity.deadLetter(message, reason);
        }
        return true;
    }

    private String reasonAgainst(String target, ServiceBusMessage content) {
        Entity destination = namespace.entities.get(target);
        try {
            require(destination != null, MessagingEntityNotFoundException.class);
            destination.checkEnabled();
        } catch (Refusal refusal) {
            return refusal.type.getSimpleName();
        }
        return destination.requiresSession() && content.sessionId() == null ? withoutSessionId() : null;
    }

    private String withoutSessionId() {
        return namespace.isObserved()
                ? "The SessionId was not set on a message, and it cannot be sent to the entity."
                : "Session ID is null";
    }
}
