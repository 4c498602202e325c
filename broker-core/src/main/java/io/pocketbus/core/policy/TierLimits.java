package io.pocketbus.core.policy;

import io.pocketbus.admin.EntityOptions;
import io.pocketbus.core.Tier;
import java.time.Duration;
import java.util.List;

/**
 * What a tier offers: one row of the table behind the rules TIER-1 to TIER-6.
 *
 * @param label the tier's name as Azure writes it
 * @param fullFeatured whether it has topics, sessions, duplicate detection, transactions, forwarding and auto-delete
 * @param maxTimeToLive the ceiling on an entity's default time to live
 * @param batchBytes the size of a batch, and of a message unless the entity allows more
 * @param largestMessageBytes the most that an entity can allow a message, and the size of a session's state
 * @param entitySizes the values of {@code maxSizeInMegabytes}
 * @param maxEntities the number of queues and topics
 * @param entityPartitions the partitions of an entity that asks for them; 1 if it cannot ask
 * @param namespacePartitions the partitions of every entity
 * @param messagingUnits the capacity that was bought; 0 where it is shared
 */
public record TierLimits(
        String label,
        boolean fullFeatured,
        Duration maxTimeToLive,
        int batchBytes,
        int largestMessageBytes,
        List<Long> entitySizes,
        int maxEntities,
        int entityPartitions,
        int namespacePartitions,
        int messagingUnits) {
    public static final int KB = 1024;
    public static final int MB = 1024 * KB;

    // The same on every tier.
    public static final int MAX_PROPERTY_BYTES = 32 * KB;
    public static final int MAX_PROPERTIES_BYTES = 64 * KB;
    public static final int MAX_BATCH_COUNT = 4_500;
    public static final int MAX_PEEK_COUNT = 250;
    public static final int MAX_PARTITIONED_ENTITIES = 100;
    public static final int MAX_SUBSCRIPTIONS = 2_000;
    public static final int MAX_SQL_FILTERS = 2_000;
    public static final int MAX_CORRELATION_FILTERS = 100_000;

    private static final List<Long> UP_TO_5_GB = List.of(1024L, 2048L, 3072L, 4096L, 5120L);
    private static final List<Long> UP_TO_80_GB =
            List.of(1024L, 2048L, 3072L, 4096L, 5120L, 10_240L, 20_480L, 40_960L, 81_920L);

    /** Returns a tier's row of the table. The units and partitions matter only on Premium. */
    public static TierLimits of(Tier tier, int units, int partitions) {
        Duration forever = EntityOptions.UNLIMITED;
        Duration fortnight = Duration.ofDays(14);
        return switch (tier) {
            case BASIC -> new TierLimits("Basic", false, fortnight, 256 * KB, 256 * KB, UP_TO_5_GB, 10_000, 16, 1, 0);
            case STANDARD ->
                new TierLimits("Standard", true, forever, 256 * KB, 256 * KB, UP_TO_5_GB, 10_000, 16, 1, 0);
            case PREMIUM ->
                new TierLimits(
                        "Premium", true, forever, MB, 100 * MB, UP_TO_80_GB, 1_000 * units, 1, partitions, units);
        };
    }

    /** Returns how many messages one batch deletion takes at most. */
    public int maxDeleteCount() {
        return messagingUnits == 0 ? 500 : 4_000;
    }

    boolean hasLargeMessages() {
        return largestMessageBytes > batchBytes;
    }

    /** Only shared capacity has them, and there only with the full features. */
    boolean hasExpressEntities() {
        return fullFeatured && messagingUnits == 0;
    }

    /** Returns the words that refuse a feature which only the full-featured tiers have. */
    public String lacks(String feature) {
        return "The " + label + " tier does not have " + feature + "; Standard and Premium do. Build the namespace"
                + " with tier(Tier.STANDARD).";
    }
}
