package io.pocketbus.admin;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of an entity that messages are sent to: a queue or a topic. */
public sealed interface SendableOptions extends EntityOptions permits QueueOptions, TopicOptions {
    /** Returns how much the entity holds before it refuses sends. */
    default long maxSizeInMegabytes() {
        return Settings.of(this).maxSizeInMegabytes;
    }

    /** Returns the size of the largest message accepted, or null for the tier's default. */
    default @Nullable Integer maxMessageSizeInKilobytes() {
        return Settings.of(this).maxMessageSizeInKilobytes;
    }

    /** Returns whether a message is dropped if its id was seen recently. */
    default boolean requiresDuplicateDetection() {
        return Settings.of(this).requiresDuplicateDetection;
    }

    /** Returns how long duplicate detection remembers a message id. */
    default Duration duplicateDetectionHistoryTimeWindow() {
        return Settings.of(this).duplicateDetectionHistoryTimeWindow;
    }

    /** Returns whether messages are spread over partitions. */
    default boolean enablePartitioning() {
        return Settings.of(this).enablePartitioning;
    }

    /** Returns whether Azure may hold a message in memory before storing it. */
    default boolean enableExpress() {
        return Settings.of(this).enableExpress;
    }

    /** Returns the entity's shared access policies. */
    default List<AuthorizationRule> authorizationRules() {
        return Settings.of(this).authorizationRules;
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
            Settings.of(this).maxSizeInMegabytes = SettingChecks.maxSize(value);
            return SettingsHolder.self(this);
        }

        /**
         * Sets the size of the largest message accepted, on the Premium tier; null is the tier's default.
         *
         * @throws IllegalArgumentException unless it is positive
         */
        default B maxMessageSizeInKilobytes(@Nullable Integer value) {
            Settings.of(this).maxMessageSizeInKilobytes = SettingChecks.maxMessageSize(value);
            return SettingsHolder.self(this);
        }

        /** Sets whether a message is dropped if its id was seen recently; off by default, and fixed once the entity exists. */
        default B requiresDuplicateDetection(boolean value) {
            Settings.of(this).requiresDuplicateDetection = value;
            return SettingsHolder.self(this);
        }

        /**
         * Sets how long duplicate detection remembers a message id; the default is 10 minutes.
         *
         * @throws IllegalArgumentException unless it is from 20 seconds to 7 days
         */
        default B duplicateDetectionHistoryTimeWindow(Duration value) {
            Settings.of(this).duplicateDetectionHistoryTimeWindow =
                    SettingChecks.duplicateWindow(value, SettingChecks.SHORTEST_WINDOW);
            return SettingsHolder.self(this);
        }

        /** Sets whether messages are spread over partitions; off by default, and fixed once the entity exists. */
        default B enablePartitioning(boolean value) {
            Settings.of(this).enablePartitioning = value;
            return SettingsHolder.self(this);
        }

        /** Sets whether Azure may hold a message in memory before storing it; off by default. */
        default B enableExpress(boolean value) {
            Settings.of(this).enableExpress = value;
            return SettingsHolder.self(this);
        }

        /** Sets the entity's shared access policies, which an in-process namespace keeps but does not enforce. */
        default B authorizationRules(List<AuthorizationRule> value) {
            Settings.of(this).authorizationRules = List.copyOf(value);
            return SettingsHolder.self(this);
        }

        /**
         * Sets the {@linkplain #duplicateDetectionHistoryTimeWindow duplicate window} with the lower limit of
         * Microsoft's emulator, whose configuration files may hold 5 seconds. Azure documents 20 as the least.
         *
         * @throws IllegalArgumentException unless it is from 5 seconds to 7 days
         */
        default B emulatorDuplicateDetectionHistoryTimeWindow(Duration value) {
            Settings.of(this).duplicateDetectionHistoryTimeWindow =
                    SettingChecks.duplicateWindow(value, SettingChecks.SHORTEST_EMULATOR_WINDOW);
            return SettingsHolder.self(this);
        }
    }
}
