package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.joined;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.amqp.auth.AccessPolicy;
import io.pocketbus.amqp.auth.Grants;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.management.ManagementAccess;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.core.VirtualTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * Any request to a $management node, made without a socket, is refused or gets a reply that can be sent. Afterwards the
 * messages and rules can still be listed. As there is no link, no session is held.
 */
public final class ManagementFuzzer {
    private static final byte[] VALUE_SECTION = {0, 0x53, 0x77};

    /** The section of message annotations, up to the eight bytes of its one timestamp. */
    private static final byte[] SCHEDULED_FOR =
            "\u0000Sr\u00c1(\u0002\u00a3\u001cx-opt-scheduled-enqueue-time\u0083".getBytes(ISO_8859_1);

    private static final List<String> PATHS =
            List.of("q", "t/Subscriptions/s", "t", "sessions", "q/$DeadLetterQueue", "missing");
    private static final List<String> OPERATIONS = List.of(
            "schedule-message messages",
            "renew-lock lock-tokens",
            "peek-message from-sequence-number message-count omit-message-body",
            "cancel-scheduled-message sequence-numbers",
            "receive-by-sequence-number sequence-numbers receiver-settle-mode",
            "update-disposition lock-tokens disposition-status properties-to-modify deadletter-reason",
            "renew-session-lock session-id",
            "get-session-state session-id",
            "set-session-state session-id session-state",
            "get-message-sessions last-updated-time skip top",
            "add-rule rule-name rule-description",
            "remove-rule rule-name",
            "enumerate-rules skip top",
            "batch-delete-messages message-count enqueued-time-utc");

    /** Kept for as long as no request has changed it. */
    private static Namespace namespace;

    private final Choices choices;
    private final ConnectionContext context = namespace.context;
    private final UUID token = namespace.token;

    private ManagementFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        if (namespace == null) {
            namespace = new Namespace();
        }
        new ManagementFuzzer(data).run();
    }

    public static void fuzzerTearDown() {
        if (namespace != null) {
            namespace.bus.close();
            namespace = null;
        }
    }

    private void run() {
        List<String> words = List.of(choices.oneOf(OPERATIONS).split(" ", -1));
        String operation = words.get(0);
        try {
            ManagementAccess.perform(
                    context,
                    choices.oneIn(3) ? choices.oneOf(PATHS) : likelyPath(operation),
                    operation,
                    map(words.subList(1, words.size())));
        } catch (ServiceBusException | IllegalArgumentException | IllegalStateException refusal) {
            Choices.check(refusal.getMessage() != null, "no reason is given by " + refusal);
            Outcomes.note("refused");
            return;
        }
        Outcomes.note(operation);
        if (!operation.matches("(peek|get|enumerate|renew)-.*")) {
            listEverything();
            fuzzerTearDown();
        }
    }

    private static String likelyPath(String operation) {
        return operation.contains("rule") ? "t/Subscriptions/s" : operation.contains("session") ? "sessions" : "q";
    }

    private void listEverything() {
        for (String path : List.of("q", "q/$DeadLetterQueue", "t/Subscriptions/s")) {
            ManagementAccess.perform(
                    context, path, "peek-message", Map.of("from-sequence-number", 0L, "message-count", 10));
        }
        ManagementAccess.perform(context, "t/Subscriptions/s", "enumerate-rules", Map.of("skip", 0, "top", 10));
    }

    private Map<String, Object> map(List<String> keys) {
        Map<String, Object> map = new HashMap<>();
        keys.forEach(key -> map.put(key, choices.oneIn(12) ? anyValue() : likelyValue(key)));
        return map;
    }

    private Object likelyValue(String key) {
        return switch (key) {
            case "messages" -> List.of(map(List.of("message")));
            case "message" ->
                joined(
                        SCHEDULED_FOR,
                        Arrays.copyOf(choices.bytes(8), 8),
                        new AmqpBytes(choices).section(3 + choices.below(6)));
            case "lock-tokens" -> List.of(token);
            case "sequence-numbers" -> List.of((long) choices.below(4));
            case "disposition-status" -> choices.word("completed|abandoned|defered|suspended|released");
            case "rule-description" ->
                map(List.of(choices.oneIn(2) ? "sql-filter" : "correlation-filter", "sql-rule-action"));
            case "sql-filter" -> map(List.of("expression"));
            case "sql-rule-action" -> Map.of("expression", choices.word("SET a=1|"));
            case "correlation-filter" -> map(List.of("label", "properties"));
            case "properties", "properties-to-modify" ->
                Collections.singletonMap(choices.word("a|DeadLetterReason|"), anyValue());
            case "expression" -> choices.word("1=1|a=1|");
            case "rule-name", "label", "session-id", "deadletter-reason" -> choices.word("a|b|$Default|");
            case "omit-message-body" -> choices.oneIn(2);
            case "last-updated-time", "enqueued-time-utc" -> Instant.EPOCH;
            case "session-state" -> choices.bytes(4);
            default -> choices.oneOf(List.of(0L, 1L, -1L, Long.MAX_VALUE, Long.MIN_VALUE));
        };
    }

    private Object anyValue() {
        try {
            return context.reader()
                    .readMessage(joined(VALUE_SECTION, new AmqpBytes(choices).value()))
                    .value();
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    /** Has a deferred message and a locked one. */
    private static final class Namespace {
        final Pocketbus bus =
                Pocketbus.builder().time(VirtualTime.startingAt(Instant.EPOCH)).build();
        final ConnectionContext context = new ConnectionContext(
                null,
                Adapters.connect(bus),
                Tier.STANDARD,
                new Grants(new AccessPolicy(List.of(), Map.of(), bus.admin()), refusal -> {}));
        final UUID token;

        Namespace() {
            bus.admin().createQueue("q");
            bus.admin()
                    .createQueue(
                            "sessions",
                            QueueOptions.builder().requiresSession(true).build());
            bus.admin().createTopic("t");
            bus.admin().createSubscription("t", "s");
            bus.client()
                    .getQueueSender("q")
                    .sendMessages(List.of(ServiceBusMessage.of("deferred"), ServiceBusMessage.of("locked")));
            ServiceBusReceiver receiver = bus.client().getQueueReceiver("q");
            receiver.deferMessage(receiver.receiveMessages().get(0));
            token = receiver.receiveMessages().get(0).lockToken();
        }
    }
}
