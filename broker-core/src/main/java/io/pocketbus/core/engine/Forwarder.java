package io.pocketbus.core.engine;

import io.pocketbus.MessagingEntityDisabledException;
import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.BrokerEvent.Kind;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Moves messages on from the stores that forward. It rings at the end of an operation, so it never recurses. */
final class Forwarder extends Alarm implements MemoryWaits.Waiter {
    private static final int MAX_HOPS = 4;
    /** A message that was dead-lettered for its hops can still be forwarded as a dead letter, but not for ever. */
    private static final int MAX_DEAD_LETTER_HOPS = 2 * MAX_HOPS;

    private final Set<MessageStore> pending = new LinkedHashSet<>();
    /** Dead-letter queues whose destination cannot take them now (FWD-11). */
    private final Set<MessageStore> stalled = new LinkedHashSet<>();

    /** The store that the last slice ended in. */
    private @Nullable MessageStore draining;

    /** The names of the queues and topics that forward or are forwarded to. Worked out when first asked for. */
    private @Nullable Set<String> linked;

    Forwarder(Broker broker) {
        super(broker);
    }

    /** Notes that the store may have something to forward. */
    void review(MessageStore store) {
        if (store.forwardsTo() != null) {
            pending.add(store);
            ringBy(broker.now);
        }
    }

    void forget(MessageStore store) {
        stalled.remove(store);
    }

    void retryStalled() {
        if (!stalled.isEmpty()) {
            pending.addAll(stalled);
            stalled.clear();
            ringBy(broker.now);
        }
    }

    @Override
    public void resume() {
        retryStalled();
    }

    /** Tells whether messages can pass between the named entity and others. It may go on saying so after a deletion. */
    boolean links(String name) {
        if (linked == null) {
            linked = new TreeSet<>(Names.ORDER);
            for (Mailbox mailbox : broker.entities.mailboxes()) {
                for (MessageStore store : mailbox.stores()) {
                    String target = store.forwardsTo();
                    if (target != null) {
                        linked.add(store.root().name);
                        linked.add(target);
                    }
                }
            }
        }
        return linked.contains(name);
    }

    /** To be called when an entity is created or updated, which happens only while nothing is in arrears. */
    void forgetLinks() {
        linked = null;
    }

    @Override
    @Nullable
    Destination root() {
        return null;
    }

    @Override
    Agenda.Turn turn() {
        return Agenda.Turn.FORWARDING;
    }

    @Override
    void ring() {
        while (draining != null || !pending.isEmpty()) {
            if (draining == null) {
                draining = pending.iterator().next();
                pending.remove(draining);
            }
            drain(draining);
            if (broker.slice.isSpent()) {
                ringBy(broker.now);
                return;
            }
            draining = null;
        }
        silence();
    }

    /** Sends a transaction's message through the via entity, which keeps it if the transfer fails (TXN-7, TXN-8). */
    void sendVia(Mailbox via, String target, ServiceBusMessage message, long givenNumber) {
        Refusal refusal = refusal(target, message);
        if (refusal == null) {
            broker.entities.destination(target).accept(message, Journey.SENT_VIA, givenNumber);
        } else {
            StoredMessage stored =
                    via.entity.root().record(message, via.partitions.nextNumber(0), new Journey(0, null, null, target));
            via.transferDeadLetters.addDeadLetter(stored, refusal.reason());
        }
    }

    private void drain(MessageStore source) {
        String target = source.forwardsTo();
        if (target == null || source.mailbox.entity.is(EntityStatus.RECEIVE_DISABLED)) {
            return;
        }
        if (source.expiry != null) {
            source.expiry.apply();
        }
        boolean moving = true;
        while (moving && source.lane.hasOffer() && !broker.slice.isSpent()) {
            moving = forward(source, source.lane.next(), target);
        }
    }

    /** Moves the message to the target or to a dead-letter queue, or returns false and leaves it. */
    private boolean forward(MessageStore source, StoredMessage stored, String target) {
        boolean deadLetter = source.isDeadLetterQueue();
        Journey journey = stored.journey;
        Refusal refusal = journey.hops() >= (deadLetter ? MAX_DEAD_LETTER_HOPS : MAX_HOPS)
                ? new Refusal(broker.dialect.tooManyHops(), Cause.MESSAGE) // FWD-6
                : refusal(target, stored.message);
        if (deadLetter && refusal != null && refusal.cause() == Cause.DESTINATION) {
            stall(source, target, stored.message);
            return false;
        }
        source.removeUnlocked(stored);
        if (refusal != null) {
            deadLetter(source, stored, refusal);
            return true;
        }
        Destination destination = broker.entities.destination(target);
        broker.events.emit(Kind.FORWARDED, source, stored, destination.name);
        Journey onward = deadLetter
                ? new Journey(journey.hops() + 1, null, source.mailbox.entity.path())
                : new Journey(journey.hops() + 1, stored.timeToLive, journey.deadLetterSource());
        destination.accept(stored.message, onward, Destination.NO_NUMBER); // FWD-9
        return true;
    }

    /** FWD-7, FWD-8 */
    private void deadLetter(MessageStore source, StoredMessage stored, Refusal refusal) {
        boolean dialectDecides = !source.isDeadLetterQueue() && refusal.cause() != Cause.SESSION_ID;
        boolean transfer =
                dialectDecides ? broker.dialect.failedForwardsAreTransferDeadLetters() : source.isDeadLetterQueue();
        (transfer ? source.mailbox.transferDeadLetters : source.mailbox.deadLetters)
                .addDeadLetter(stored, refusal.reason());
        if (dialectDecides) {
            broker.dialect.noteFailedForward(source.mailbox.entity, stored.message);
        }
    }

    private void stall(MessageStore source, String target, ServiceBusMessage message) {
        stalled.add(source);
        Destination destination = broker.entities.find(target);
        if (destination != null) {
            destination.storage.awaitRoom();
        }
        if (destination instanceof Topic topic) {
            broker.memoryWaits.hasRoomOrWait(this, Storage.copyWeight(message) + FanOut.weighCopies(topic, message));
        }
    }

    private @Nullable Refusal refusal(String target, ServiceBusMessage message) {
        Destination destination = broker.entities.find(target);
        try {
            if (destination == null) {
                throw Names.deleted(target);
            }
            Admission.checkTransfer(destination, message);
        } catch (MessagingEntityNotFoundException
                | MessagingEntityDisabledException
                | ServiceBusQuotaExceededException e) {
            return new Refusal(reasonFor(e), Cause.DESTINATION);
        } catch (ServiceBusException e) {
            return new Refusal(reasonFor(e), Cause.MESSAGE);
        }
        return destination.requiresSession() && message.sessionId() == null
                ? new Refusal(broker.dialect.forwardedWithoutSessionId(), Cause.SESSION_ID)
                : null;
    }

    /** No source gives Azure's words for these, so the reason names what a sender would have been told. */
    private static DeadLetterReason reasonFor(ServiceBusException refusal) {
        return new DeadLetterReason(refusal.getClass().getSimpleName(), refusal.getMessage());
    }

    private enum Cause {
        DESTINATION,
        MESSAGE,
        SESSION_ID
    }

    private record Refusal(DeadLetterReason reason, Cause cause) {}
}
