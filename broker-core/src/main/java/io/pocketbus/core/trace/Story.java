package io.pocketbus.core.trace;

import static io.pocketbus.core.policy.Names.plain;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.MessageTrace;
import io.pocketbus.core.policy.DeadLetterReason;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Puts events and held messages into words. It never shows a body, and keeps users' text on its own line. */
public final class Story {
    private static final int MOST_EVENTS_OF_A_NAMESPACE = 50;

    private Story() {}

    /** Returns the whole story, one line an event. */
    public static String tell(MessageTrace trace) {
        String id = trace.messageId();
        String subject = id != null
                ? "Message '" + id
                : trace.correlationId() != null ? "Correlation id '" + trace.correlationId() : null;
        StringBuilder text = new StringBuilder(subject == null ? "Latest events:" : plain(subject) + "':");
        List<BrokerEvent> events = trace.events();
        int skipped = subject == null ? Math.max(0, events.size() - MOST_EVENTS_OF_A_NAMESPACE) : 0;
        if (!trace.recording()) {
            text.append("\n  The trace is off. Build the namespace with trace(true) to record what happens.");
        } else if (trace.forgottenEvents() > 0) {
            text.append("\n  The trace has forgotten its oldest ")
                    .append(trace.forgottenEvents())
                    .append(" events, so the beginning may be missing.");
        } else if (events.isEmpty()) {
            text.append(
                    subject == null ? "\n  None." : "\n  No message with this id was sent; ids are case-sensitive.");
        }
        if (skipped > 0) {
            text.append("\n  (").append(skipped).append(" earlier events are not shown.)");
        }
        for (BrokerEvent event : events.subList(skipped, events.size())) {
            text.append("\n  ").append(id == null ? describe(event) : event.time() + "  " + plain(happened(event)));
        }
        if (subject != null && trace.copies().isEmpty()) {
            text.append("\nNow: no entity holds a copy.");
        }
        trace.copies().forEach(copy -> text.append("\nNow: ").append(describe(copy)));
        return text.toString();
    }

    /** Returns one line that names the message and what happened to it. */
    public static String describe(BrokerEvent event) {
        return plain(event.time() + "  '" + event.message().messageId() + "' " + happened(event));
    }

    /** Returns one line that says where the message is, and how it can be reached. */
    public static String describe(HeldMessage held) {
        return plain("'" + held.message().messageId() + "' is number " + held.sequenceNumber() + " in '"
                + held.entityPath() + "', " + condition(held) + ", delivery count " + held.deliveryCount());
    }

    /** Returns the event's own fields in words, or null if it has none. */
    public static @Nullable String detail(BrokerEvent event) {
        String description = event.description();
        return switch (event.kind()) {
            case REFUSED -> Objects.requireNonNull(event.exception()).getMessage();
            case DUPLICATE_DROPPED, TIME_TO_LIVE_CUT -> String.valueOf(event.limit());
            case SCHEDULED -> String.valueOf(event.message().scheduledEnqueueTime());
            case COPIED -> event.rule();
            case RULE_FAILED -> "'" + event.rule() + "': " + description;
            case FORWARDED, RESUBMITTED -> event.destination();
            case DEAD_LETTERED -> new DeadLetterReason(event.reason(), description).toString();
            default -> description;
        };
    }

    private static String condition(HeldMessage held) {
        if (held.lockedUntil() != null) {
            return "locked until " + held.lockedUntil();
        }
        String expired = "expired at " + held.expiresAt() + " and awaiting the receive that removes it";
        String sessionId = held.message().sessionId();
        return switch (held.state()) {
            case SCHEDULED ->
                isInTheFuture(held.message(), held.enqueuedTime())
                        ? "scheduled for " + held.message().scheduledEnqueueTime()
                        : "waiting for memory for its copies";
            case DEFERRED ->
                "deferred, so only receiveDeferredMessages reaches it" + (held.expired() ? ", " + expired : "");
            case ACTIVE ->
                held.expired() ? expired : "available" + (sessionId == null ? "" : " (session '" + sessionId + "')");
        };
    }

    private static String happened(BrokerEvent event) {
        String at = "'" + event.entityPath() + "'";
        String detail = event.detail();
        String delivery = " (delivery " + (event.deliveryCount() + 1L) + ")";
        return switch (event.kind()) {
            case ACCEPTED -> "accepted by " + at + " as number " + event.sequenceNumber();
            case REFUSED -> "refused by " + at + ": " + detail;
            case ROLLED_BACK -> "never reached " + at + ": its transaction did not commit, as " + detail;
            case DUPLICATE_DROPPED ->
                "dropped as a duplicate: " + at + " had seen its id within " + detail + ". The sender saw success";
            case SCHEDULED ->
                isInTheFuture(event.message(), event.time())
                        ? "scheduled in " + at + " for " + detail
                        : "held back in " + at + " until the memory budget has room for its copies";
            case SCHEDULE_CANCELLED -> "cancelled in " + at + " before its scheduled time";
            case ACTIVATED -> "activated in " + at + " as number " + event.sequenceNumber();
            case TIME_TO_LIVE_CUT ->
                "time to live cut from " + event.message().timeToLive() + " to " + detail + ", the ceiling of " + at;
            case COPIED -> "copied to " + at + ": rule '" + detail + "' matched";
            case FILTERED_OUT ->
                (event.sequenceNumber() == 0 ? "filtered out of " : "passed over in ") + at + ": " + detail;
            case RULE_FAILED -> "a rule of " + at + " failed: " + detail;
            case UNROUTED -> "dropped: no subscription of " + at + " took it, and a topic keeps nothing";
            case FORWARDED -> "forwarded from " + at + " to '" + detail + "'";
            case LOCKED -> "locked by a receiver of " + at + delivery;
            case RECEIVED_AND_DELETED ->
                "received and deleted from " + at + ": gone for good, even if the receiver never processed it";
            case LOCK_RENEWED -> "lock renewed in " + at;
            case COMPLETED -> "completed in " + at;
            case ABANDONED -> "abandoned in " + at + delivery + (detail == null ? "" : ": " + detail);
            case DEFERRED -> "deferred in " + at + " as number " + event.sequenceNumber();
            case LOCK_EXPIRED -> "lock expired in " + at + delivery + (detail == null ? "" : ": " + detail);
            case LOCK_LOST -> "lock lost in " + at + ", without counting a delivery: " + detail;
            case RELEASED -> "released in " + at + ", without counting a delivery: the receive had been given up";
            case EXPIRED ->
                "expired in " + at + (detail == null ? "" : ", as " + detail + ",")
                        + " and was dropped, since deadLetteringOnMessageExpiration is off";
            case DEAD_LETTERED -> "dead-lettered to " + at + ": " + detail;
            case RESUBMITTED ->
                detail == null
                        ? "resubmitted to " + at + " as number " + event.sequenceNumber()
                        : "resubmitted via " + at + " to '" + detail + "'";
            case PURGED -> "removed from " + at + ": " + detail;
            case DIALECTS_DIFFER -> "note: " + detail;
        };
    }

    private static boolean isInTheFuture(ServiceBusMessage message, Instant now) {
        Instant wanted = message.scheduledEnqueueTime();
        return wanted != null && wanted.isAfter(now);
    }
}
