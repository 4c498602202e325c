package io.pocketbus.core.store;

/**
 * The sizes that decide when storage acts. Tests make them tiny, so that a short run meets every path.
 *
 * @param partBytes from this size on, a group of effects is written as several records
 * @param slackBytes how much the files may hold beyond what their live data explains, before a snapshot is taken
 */
public record Tuning(int partBytes, long slackBytes) {
    /** What a namespace uses. */
    public static final Tuning DEFAULT = new Tuning(1 << 20, 64L << 20);
}
