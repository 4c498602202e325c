package io.pocketbus.admin;

import org.jspecify.annotations.Nullable;

/** The immutable settings of a subscription. What is not set has Azure's default. */
public final class SubscriptionOptions extends AbstractOptions implements ReceivableOptions {
    private static final SubscriptionOptions DEFAULTS = new SubscriptionOptions(new Settings(EntityKind.SUBSCRIPTION));

    private SubscriptionOptions(Settings settings) {
        super(settings);
    }

    /** Returns Azure's defaults. */
    public static SubscriptionOptions defaults() {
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

    /** Returns whether a message that makes a rule fail is dead-lettered rather than dropped, or null to leave that to the namespace, which reports what it chose. */
    public @Nullable Boolean deadLetteringOnFilterEvaluationExceptions() {
        return settings.getOrNull(EntitySetting.DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS);
    }

    /** Builds {@link SubscriptionOptions}, checking each value as it is set. */
    public static final class Builder extends SettingsHolder implements ReceivableOptions.Builder<Builder> {
        private Builder(Settings settings) {
            super(settings);
        }

        /** Sets whether a message that makes a rule fail is dead-lettered rather than dropped; null, the default, leaves that to the namespace. */
        public Builder deadLetteringOnFilterEvaluationExceptions(@Nullable Boolean value) {
            return Settings.with(this, EntitySetting.DEAD_LETTERING_ON_FILTER_EVALUATION_EXCEPTIONS, value);
        }

        /**
         * Returns the options set so far.
         *
         * @throws IllegalArgumentException if the status is {@code SEND_DISABLED}
         */
        @Override
        public SubscriptionOptions build() {
            if (settings.get(EntitySetting.STATUS) == EntityStatus.SEND_DISABLED) {
                throw new IllegalArgumentException(
                        "A subscription cannot be SEND_DISABLED, as nothing sends to it. Disable its topic instead.");
            }
            return new SubscriptionOptions(settings.copy());
        }
    }
}
