package io.pocketbus.admin;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of an entity that messages are sent to: a queue or a topic. */
public sealed interface SendableOptions extends EntityOptions permits QueueOptions, TopicOptions {
    /** Returns how much the entity holds before it refuses sends. */
    default long maxSizeInMegabytes() {
        return Settings.of(this).get(EntitySetting.MAX_SIZE_IN_MEGABYTES);
    }

    /** Returns the size of the largest message accepted, or null for the tier's default. */
    default @Nullable Integer maxMessageSizeInKilobytes() {
        return Settings.of(this).getOrNull(EntitySetting.MAX_MESSAGE_SIZE_IN_KILOBYTES);
    }

    /** Returns whether a message is dropped if its id was seen recently. */
    default boolean requiresDuplicateDetection() {
        return Settings.of(this).get(EntitySetting.REQUIRES_DUPLICATE_DETECTION);
    }

    /** Returns how long duplicate detection remembers a message id. */
    default Duration duplicateDetectionHistoryTimeWindow() {
        return Settings.of(this).get(EntitySetting.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW);
    }

    /** Returns whether messages are spread over partitions. */
    default boolean enablePartitioning() {
        return Settings.of(this).get(EntitySetting.ENABLE_PARTITIONING);
    }

    /** Returns whether Azure may hold a message in memory before storing it. */
    default boolean enableExpress() {
        return Settings.of(this).get(EntitySetting.ENABLE_EXPRESS);
    }

    /** Returns the entity's shared access policies. */
    default List<AuthorizationRule> authorizationRules() {
        return Settings.of(this).get(EntitySetting.AUTHORIZATION_RULES);
    }

    /**
     * Sets what queues and topics share.
     *
     * @param <B> the builder's own type
     */
    sealed interface Builder<B extends Builder<B>> extends EntityOptions.Builder<B>
            permits QueueOptions.Builder, TopicOptions.Builder {
        /**
         * Sets how much the entity holds; the default is 1,024, and the tier decides which sizes exist.
         *
         * @throws IllegalArgumentException unless it is positive
         */
        default B maxSizeInMegabytes(long value) {
            return Settings.with(this, EntitySetting.MAX_SIZE_IN_MEGABYTES, value);
        }

        /**
         * Sets the size of the largest message accepted, on the Premium tier; null is the tier's default.
         *
         * @throws IllegalArgumentException unless it is positive
         */
        default B maxMessageSizeInKilobytes(@Nullable Integer value) {
            return Settings.with(this, EntitySetting.MAX_MESSAGE_SIZE_IN_KILOBYTES, value);
        }

        /** Sets whether a message is dropped if its id was seen recently; off by default, and fixed once the entity exists. */
        default B requiresDuplicateDetection(boolean value) {
            return Settings.with(this, EntitySetting.REQUIRES_DUPLICATE_DETECTION, value);
        }

        /**
         * Sets how long duplicate detection remembers a message id; the default is 10 minutes.
         *
         * @throws IllegalArgumentException unless it is from 20 seconds to 7 days
         */
        default B duplicateDetectionHistoryTimeWindow(Duration value) {
            return Settings.with(
                    this, EntitySetting.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW, SettingChecks.documentedWindow(value));
        }

        /** Sets whether messages are spread over partitions; off by default, and fixed once the entity exists. */
        default B enablePartitioning(boolean value) {
            return Settings.with(this, EntitySetting.ENABLE_PARTITIONING, value);
        }

        /** Sets whether Azure may hold a message in memory before storing it; off by default. */
        default B enableExpress(boolean value) {
            return Settings.with(this, EntitySetting.ENABLE_EXPRESS, value);
        }

        /**
         * Sets the entity's shared access policies, which an in-process namespace keeps but does not enforce.
         *
         * @throws IllegalArgumentException if there are more than 12
         */
        default B authorizationRules(List<AuthorizationRule> value) {
            return Settings.with(this, EntitySetting.AUTHORIZATION_RULES, value);
        }

        /**
         * Sets the {@linkplain #duplicateDetectionHistoryTimeWindow duplicate window} with the lower limit of
         * Microsoft's emulator, whose configuration files may hold 5 seconds. Azure documents 20 as the least.
         *
         * @throws IllegalArgumentException unless it is from 5 seconds to 7 days
         */
        default B emulatorDuplicateDetectionHistoryTimeWindow(Duration value) {
            return Settings.with(this, EntitySetting.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW, value);
        }
    }
}
