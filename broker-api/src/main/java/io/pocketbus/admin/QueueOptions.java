package io.pocketbus.admin;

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

        /** Returns the options set so far. */
        @Override
        public QueueOptions build() {
            return new QueueOptions(settings.copy());
        }
    }
}
