package io.pocketbus.explorer.live;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A line of the live list.
 *
 * @param number that of the event with which it began
 * @param fates one for each fate that any of its copies has met
 */
public record SentMessage(
        long number,
        Instant time,
        String entityPath,
        String messageId,
        @Nullable String subject,
        String preview,
        List<Copies> fates) {

    /**
     * The copies that share a fate.
     *
     * @param entityPath where the first of them met it
     * @param reason why that one was dead-lettered or refused
     */
    public record Copies(
            Fate fate,
            int count,
            String entityPath,
            @Nullable String reason) {}

    public boolean isLost() {
        return fates.stream().anyMatch(copies -> copies.fate.isSilentLoss());
    }
}
