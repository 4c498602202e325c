package io.pocketbus.proof.model;

import io.pocketbus.ServiceBusMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** A message to send. Its time is relative, and it prints as all that matters about it. */
record Draft(
        String id, int n, String sessionId, String partitionKey, Duration timeToLive, Duration delay, boolean huge) {
    ServiceBusMessage toMessage(Instant now) {
        return ServiceBusMessage.builder()
                .body(new byte[huge ? 256 * 1024 : 1])
                .messageId(id)
                .applicationProperty("n", n)
                .sessionId(sessionId)
                .partitionKey(partitionKey)
                .timeToLive(timeToLive)
                .scheduledEnqueueTime(delay == null ? null : now.plus(delay))
                .build();
    }

    static List<ServiceBusMessage> toMessages(List<Draft> drafts, Instant now) {
        return drafts.stream().map(draft -> draft.toMessage(now)).toList();
    }
}
