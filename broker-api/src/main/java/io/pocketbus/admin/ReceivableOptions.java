package io.pocketbus.admin;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The settings of an entity that messages are received from: a queue or a subscription. */
public sealed interface ReceivableOptions extends EntityOptions permits QueueOptions, SubscriptionOptions {
    /** Returns how long a received message or an accepted session stays locked. */
    default Duration lockDuration() {
        return Settings.of(this).get(EntitySetting.LOCK_DURATION);
    }

    /** Returns how many times a message is delivered before it is dead-lettered. */
    default int maxDeliveryCount() {
        return Settings.of(this).get(EntitySetting.MAX_DELIVERY_COUNT);
    }

    /** Returns whether messages are received by session. */
    default boolean requiresSession() {
        return Settings.of(this).get(EntitySetting.REQUIRES_SESSION);
    }

    /** Returns whether an expired message is dead-lettered rather than dropped. */
    default boolean deadLetteringOnMessageExpiration() {
        return Settings.of(this).get(EntitySetting.DEAD_LETTERING_ON_MESSAGE_EXPIRATION);
    }

    /** Returns the name of the queue or topic that every message moves on to, or null. */
    default @Nullable String forwardTo() {
        return Settings.of(this).getOrNull(EntitySetting.FORWARD_TO);
    }

    /** Returns the name of the queue or topic that dead letters move on to, or null. */
    default @Nullable String forwardDeadLetteredMessagesTo() {
        return Settings.of(this).getOrNull(EntitySetting.FORWARD_DEAD_LETTERED_MESSAGES_TO);
    }

    /**
     * Sets what queues and subscriptions share.
     *
     * @param <B> the builder's own type
     */
    sealed interface Builder<B extends Builder<B>> extends EntityOptions.Builder<B>
            permits QueueOptions.Builder, SubscriptionOptions.Builder {
        /**
         * Sets how long a received message or an accepted session stays locked; the default is 1 minute.
         *
         * @throws IllegalArgumentException unless it is positive and at most 5 minutes
         */
        default B lockDuration(Duration value) {
            return Settings.with(this, EntitySetting.LOCK_DURATION, value);
        }

        /**
         * Sets how many times a message is delivered before it is dead-lettered; the default is 10.
         *
         * @throws IllegalArgumentException if it is under 1
         */
        default B maxDeliveryCount(int value) {
            return Settings.with(this, EntitySetting.MAX_DELIVERY_COUNT, value);
        }

        /** Sets whether messages are received by session; off by default, and fixed once the entity exists. */
        default B requiresSession(boolean value) {
            return Settings.with(this, EntitySetting.REQUIRES_SESSION, value);
        }

        /** Sets whether an expired message is dead-lettered rather than dropped; off by default. */
        default B deadLetteringOnMessageExpiration(boolean value) {
            return Settings.with(this, EntitySetting.DEAD_LETTERING_ON_MESSAGE_EXPIRATION, value);
        }

        /**
         * Sets the queue or topic that every message moves on to, by name or URL; null or empty is none.
         *
         * @throws IllegalArgumentException if it is a URL that names no entity
         */
        default B forwardTo(@Nullable String value) {
            return Settings.with(this, EntitySetting.FORWARD_TO, value);
        }

        /**
         * Sets the queue or topic that dead letters move on to, by name or URL; null or empty is none.
         *
         * @throws IllegalArgumentException if it is a URL that names no entity
         */
        default B forwardDeadLetteredMessagesTo(@Nullable String value) {
            return Settings.with(this, EntitySetting.FORWARD_DEAD_LETTERED_MESSAGES_TO, value);
        }
    }
}
