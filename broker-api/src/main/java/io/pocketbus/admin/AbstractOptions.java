package io.pocketbus.admin;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives options their value semantics. */
abstract class AbstractOptions extends SettingsHolder {
    AbstractOptions(Settings settings) {
        super(settings);
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof AbstractOptions that
                && getClass() == that.getClass()
                && settings.byName().equals(that.settings.byName());
    }

    @Override
    public final int hashCode() {
        return settings.byName().hashCode();
    }

    /** Lists the settings that differ from Azure's defaults. */
    @Override
    public final String toString() {
        Map<String, @Nullable Object> changed = settings.byName();
        changed.entrySet().removeAll(new Settings().byName().entrySet());
        return getClass().getSimpleName() + changed;
    }
}
