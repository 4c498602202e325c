package io.pocketbus.amqp.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Map;

/** The annotations that Service Bus reads or writes itself (WIRE-14). */
enum Annotation {
    SEQUENCE_NUMBER("x-opt-sequence-number"),
    ENQUEUE_SEQUENCE_NUMBER("x-opt-enqueue-sequence-number"),
    ENQUEUED_TIME("x-opt-enqueued-time"),
    LOCKED_UNTIL("x-opt-locked-until"),
    LOCK_TOKEN("x-opt-lock-token"),
    MESSAGE_STATE("x-opt-message-state"),
    DEAD_LETTER_SOURCE("x-opt-deadletter-source"),
    SCHEDULED_ENQUEUE_TIME("x-opt-scheduled-enqueue-time"),
    PARTITION_KEY("x-opt-partition-key");

    private static final Annotation[] ALL = values();

    final String key;

    /** The key as it goes on the wire, with almost every message. */
    @SuppressWarnings("ImmutableEnumChecker") // It is only read.
    final byte[] symbol;

    Annotation(String key) {
        symbol = key.getBytes(UTF_8);
        this.key = key;
    }

    /** A received message that is sent again brings the broker's annotations along, and they no longer hold. */
    static void removeAllFrom(Map<String, ?> annotations) {
        for (int i = 0; i < ALL.length && !annotations.isEmpty(); i++) {
            annotations.remove(ALL[i].key);
        }
    }
}
