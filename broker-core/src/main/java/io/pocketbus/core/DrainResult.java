package io.pocketbus.core;

import java.util.List;
import java.util.StringJoiner;

/**
 * What {@link Pocketbus#drain} left. {@link #toString()} says it in one line, for a log.
 *
 * @param left the figures of each entity that still holds messages, be they only dead letters
 */
public record DrainResult(List<EntityFigures> left) {
    /** Copies the list. */
    public DrainResult {
        left = List.copyOf(left);
    }

    /** Tells whether nothing is left to be processed. Dead letters may remain. */
    public boolean isComplete() {
        return left.stream().allMatch(entity -> entity.unfinished() == 0);
    }

    @Override
    public String toString() {
        StringJoiner text = new StringJoiner("; ", "Left: ", ".").setEmptyValue("Nothing is left.");
        for (EntityFigures entity : left) {
            StringJoiner counts = new StringJoiner(", ");
            addCount(counts, entity.available(), "available");
            addCount(counts, entity.locked(), "locked");
            addCount(counts, entity.deferred(), "deferred");
            addCount(counts, entity.scheduled(), "scheduled");
            addCount(counts, entity.deadLettered(), "dead-lettered");
            text.add(counts + " in '" + entity.entityPath() + "'");
        }
        return text.toString();
    }

    private static void addCount(StringJoiner counts, long count, String state) {
        if (count > 0) {
            counts.add(count + " " + state);
        }
    }
}
