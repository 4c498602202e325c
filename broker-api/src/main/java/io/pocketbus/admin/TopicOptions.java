package io.pocketbus.admin;

/** The immutable settings of a topic. What is not set has Azure's default. */
public final class TopicOptions extends AbstractOptions implements SendableOptions {
    private static final TopicOptions DEFAULTS = new TopicOptions(new Settings(EntityKind.TOPIC));

    private TopicOptions(Settings settings) {
        super(settings);
    }

    /** Returns Azure's defaults. */
    public static TopicOptions defaults() {
        return DEFAULTS;
    }

    /** Returns a builder that starts from Azure's defaults. */
    public static Builder builder() {
        return DEFAULTS.toBuilder();
    }

    /** Returns a builder that starts from these options. */
    @Override
    public Builder toBuilder() {
        return new Builder(settings.copy());
    }

    /** Returns whether Azure is asked to pass messages to subscriptions in order. */
    public boolean supportOrdering() {
        return settings.get(EntitySetting.SUPPORT_ORDERING);
    }

    /** Returns whether Azure is asked to evaluate rules before it accepts a send. */
    public boolean filteringMessagesBeforePublishing() {
        return settings.get(EntitySetting.FILTERING_MESSAGES_BEFORE_PUBLISHING);
    }

    /** Builds {@link TopicOptions}, checking each value as it is set. */
    public static final class Builder extends SettingsHolder implements SendableOptions.Builder<Builder> {
        private Builder(Settings settings) {
            super(settings);
        }

        /** Sets whether Azure is asked to pass messages to subscriptions in order; off by default. */
        public Builder supportOrdering(boolean value) {
            return Settings.with(this, EntitySetting.SUPPORT_ORDERING, value);
        }

        /** Sets whether Azure is asked to evaluate rules before it accepts a send; off by default. */
        public Builder filteringMessagesBeforePublishing(boolean value) {
            return Settings.with(this, EntitySetting.FILTERING_MESSAGES_BEFORE_PUBLISHING, value);
        }

        /**
         * Returns the options set so far.
         *
         * @throws IllegalArgumentException if the status is {@code RECEIVE_DISABLED}
         */
        @Override
        public TopicOptions build() {
            if (settings.get(EntitySetting.STATUS) == EntityStatus.RECEIVE_DISABLED) {
                throw new IllegalArgumentException(
                        "A topic cannot be RECEIVE_DISABLED, as nothing receives from it. Disable its subscriptions instead.");
            }
            return new TopicOptions(settings.copy());
        }
    }
}
