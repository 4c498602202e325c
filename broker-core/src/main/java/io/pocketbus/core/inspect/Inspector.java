package io.pocketbus.core.inspect;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.spi.EntityPath;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Looks into a namespace a page at a time. Looking never locks a message, counts a delivery or keeps an entity alive.
 * A path that names no entity is a {@link io.pocketbus.MessagingEntityNotFoundException}.
 */
public interface Inspector {
    /**
     * How far the stream of events has come.
     *
     * @param latest the number of the latest event
     * @param resetAfter the number of the last event that a reset has wiped out, or 0
     */
    record TracePosition(long latest, long resetAfter) {}

    Instant now();

    TracePosition tracePosition();

    /** Returns every queue and topic, each topic followed by its subscriptions. */
    List<EntityView> entities();

    EntityView entity(EntityPath path);

    /** Returns the messages at a path from a sequence number on, in order: those in one state, or with null all. */
    List<HeldMessage> messages(EntityPath path, @Nullable HeldState state, long from, int maxCount);

    /** Returns one message, or throws {@link io.pocketbus.MessageNotFoundException}. */
    HeldMessage message(EntityPath path, long sequenceNumber);

    /** Returns an entity's sessions in order of their ids, from the given one on. */
    List<SessionView> sessions(EntityPath path, String from, int maxCount);

    /** Returns what time will do next, soonest first. */
    List<Deadline> deadlines(int maxCount);

    /** Returns where a message would go if it were sent now, or throws what its sender would get. */
    List<Stop> dryRun(EntityPath destination, ServiceBusMessage message);

    /**
     * Returns what the present rules make of a message that a topic took in, by subscription. It is empty if the event's
     * entity is no topic.
     */
    Map<String, List<Verdict>> verdicts(BrokerEvent arrival);

    /** Returns what a rule, which need not exist, makes of a message that a topic took in. */
    Verdict verdict(RuleProperties rule, BrokerEvent arrival);

    /** Removes one message in whatever state, and leaves all others as they are. */
    void delete(EntityPath path, long sequenceNumber);

    /** Resubmits dead letters as {@code Pocketbus} does, but lets the choice see their sequence numbers. */
    long resubmit(EntityPath path, Predicate<HeldMessage> chosen, UnaryOperator<ServiceBusMessage> edit);
}
