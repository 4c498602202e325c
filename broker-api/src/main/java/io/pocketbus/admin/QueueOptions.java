package io.pocketbus.admin;

import org.jspecify.annotations.Nullable;

/** The immutable settings of a queue. What is not set has Azure's default. */
public final class QueueOptions extends AbstractOptions implements ReceivableOptions, SendableOptions {
    private static final QueueOptions DEFAULTS = new QueueOptions(new Settings(EntityKind.QUEUE));

    private QueueOptions(Settings settings) {
        super(settings);
    }

    /** Returns Azure's defaults. */
    public static QueueOptions defaults() {
        return DEFAULTS;
    }

    /** Returns a builder that starts from Azure's defaults. */
    public static Builder builder() {
        return DEFAULTS.toBuilder();
    }

    /** Returns how many messages the queue may hold, dead letters aside, or null if only its size limits that. */
    public @Nullable Long maxMessageCount() {
        return settings.getOrNull(EntitySetting.MAX_MESSAGE_COUNT);
    }

    /** Returns a builder that starts from these options. */
    @Override
    public Builder toBuilder() {
        return new Builder(settings.copy());
    }

    /** Builds {@link QueueOptions}, checking each value as it is set. */
    public static final class Builder extends SettingsHolder
            implements ReceivableOptions.Builder<Builder>, SendableOptions.Builder<Builder> {
        private Builder(Settings settings) {
            super(settings);
        }

        /**
         * Sets how many messages the queue may hold, whether available, locked, deferred or scheduled. A send past that
         * is refused as if the queue were full. There is no bound by default, and Azure has no such setting.
         */
        public Builder maxMessageCount(@Nullable Long value) {
            settings.set(EntitySetting.MAX_MESSAGE_COUNT, value);
            return this;
        }

        /** As {@link #maxMessageCount(Long)}. */
        public Builder maxMessageCount(long value) {
            return maxMessageCount(Long.valueOf(value));
        }

        /** Returns the options set so far. */
        @Override
        public QueueOptions build() {
            return new QueueOptions(settings.copy());
        }
    }
}
