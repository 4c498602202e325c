package io.pocketbus.admin;

import org.jspecify.annotations.Nullable;

/** Gives options their value semantics. */
abstract class AbstractOptions extends SettingsHolder {
    AbstractOptions(Settings settings) {
        super(settings);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof AbstractOptions that && settings.equals(that.settings);
    }

    @Override
    public final int hashCode() {
        return settings.hashCode();
    }

    /** Lists the settings that differ from Azure's defaults. */
    @Override
    public final String toString() {
        return getClass().getSimpleName() + settings;
    }
}
