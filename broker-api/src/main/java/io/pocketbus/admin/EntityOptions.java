package io.pocketbus.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings that queues, topics and subscriptions all have. Options are immutable. */
public sealed interface EntityOptions permits ReceivableOptions, SendableOptions {
    /** The duration that Azure uses for "never". A longer one, or one within a second of it, is stored as this. */
    Duration UNLIMITED = Duration.ofSeconds(922_337_203_685L, 477_580_700);

    /** Returns whether the entity accepts sends and receives. */
    default EntityStatus status() {
        return Settings.of(this).get(EntitySetting.STATUS);
    }

    /** Returns the time to live of a message that sets none, which is also the ceiling for one that does. */
    default Duration defaultMessageTimeToLive() {
        return Settings.of(this).get(EntitySetting.DEFAULT_MESSAGE_TIME_TO_LIVE);
    }

    /** Returns how long the entity may be idle before it is deleted. */
    default Duration autoDeleteOnIdle() {
        return Settings.of(this).get(EntitySetting.AUTO_DELETE_ON_IDLE);
    }

    /** Returns whether Azure may batch its writes to storage. */
    default boolean enableBatchedOperations() {
        return Settings.of(this).get(EntitySetting.ENABLE_BATCHED_OPERATIONS);
    }

    /** Returns the text kept with the entity, or null. */
    default @Nullable String userMetadata() {
        return Settings.of(this).getOrNull(EntitySetting.USER_METADATA);
    }

    /** Returns a builder that starts from these options. */
    Builder<?> toBuilder();

    /**
     * Sets what queues, topics and subscriptions all have.
     *
     * @param <B> the builder's own type
     */
    sealed interface Builder<B extends Builder<B>> permits ReceivableOptions.Builder, SendableOptions.Builder {
        /** Returns the options set so far. */
        EntityOptions build();

        /** Sets whether the entity accepts sends and receives; the default is {@code ACTIVE}. */
        default B status(EntityStatus value) {
            return Settings.with(this, EntitySetting.STATUS, value);
        }

        /**
         * Sets the default and greatest time to live of a message; the default is {@link #UNLIMITED}.
         *
         * @throws IllegalArgumentException if it is under 1 second
         */
        default B defaultMessageTimeToLive(Duration value) {
            return Settings.with(this, EntitySetting.DEFAULT_MESSAGE_TIME_TO_LIVE, value);
        }

        /**
         * Sets how long the entity may be idle before it is deleted; the default is {@link #UNLIMITED}.
         *
         * @throws IllegalArgumentException if it is under 5 minutes
         */
        default B autoDeleteOnIdle(Duration value) {
            return Settings.with(this, EntitySetting.AUTO_DELETE_ON_IDLE, value);
        }

        /** Sets whether Azure may batch its writes to storage, which no client can observe; on by default. */
        default B enableBatchedOperations(boolean value) {
            return Settings.with(this, EntitySetting.ENABLE_BATCHED_OPERATIONS, value);
        }

        /**
         * Sets text to keep with the entity; null, the default, is none.
         *
         * @throws IllegalArgumentException if it is over 1,024 characters
         */
        default B userMetadata(@Nullable String value) {
            return Settings.with(this, EntitySetting.USER_METADATA, value);
        }
    }
}
