package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusMessageState;
import io.pocketbus.spi.Delivery;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What is compared of a message. Only a receiver is told its {@code origin}: the topic's number and the dead-letter source. */
record Seen(
        String id,
        String sessionId,
        Map<String, String> properties,
        long number,
        ServiceBusMessageState state,
        int deliveryCount,
        Instant enqueuedTime,
        Instant expiresAt,
        Instant lockedUntil,
        List<?> origin) {

    /** Leaves out the dead-letter description, whose wording the behaviour suite checks. */
    static Map<String, String> comparable(Map<String, Object> properties) {
        Map<String, String> texts = new HashMap<>();
        properties.forEach((name, value) -> texts.put(name, String.valueOf(value)));
        texts.remove(Delivery.DEAD_LETTER_DESCRIPTION);
        return texts;
    }
}
