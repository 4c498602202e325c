package io.pocketbus.admin;

import java.util.Arrays;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * The value of every {@link EntitySetting}, starting at Azure's default.
 *
 * <p>A queue shares some settings with topics and others with subscriptions, which single inheritance cannot
 * express. So the accessors are default methods of sealed interfaces, and they all reach this one class. A builder
 * changes its own instance; options hold a copy that nothing changes.
 */
final class Settings {
    private final EntityKind kind;
    private final @Nullable Object[] values;

    Settings(EntityKind kind) {
        this(kind, new Object[EntitySetting.ALL.size()]);
        for (EntitySetting<?> setting : EntitySetting.ALL) {
            values[setting.index] = setting.defaultValue();
        }
    }

    private Settings(EntityKind kind, @Nullable Object[] values) {
        this.kind = kind;
        this.values = values;
    }

    static Settings of(EntityOptions options) {
        return ((SettingsHolder) options).settings;
    }

    static Settings of(EntityOptions.Builder<?> builder) {
        return ((SettingsHolder) builder).settings;
    }

    @SuppressWarnings("unchecked") // The builders are sealed, and each names itself as B.
    static <B extends EntityOptions.Builder<B>, T> B with(
            EntityOptions.Builder<B> builder, EntitySetting<T> setting, @Nullable T value) {
        of(builder).set(setting, value);
        return (B) builder;
    }

    <T> T get(EntitySetting<T> setting) {
        return Objects.requireNonNull(getOrNull(setting));
    }

    @SuppressWarnings("unchecked") // Only set() fills a setting's place.
    <T> @Nullable T getOrNull(EntitySetting<T> setting) {
        return (T) values[setting.index];
    }

    <T> void set(EntitySetting<T> setting, @Nullable T value) {
        if (!kind.settings().contains(setting)) {
            throw new IllegalArgumentException(
                    "A " + kind.name().toLowerCase(Locale.ROOT) + " has no " + setting + ".");
        }
        values[setting.index] = setting.checked(value);
    }

    Settings copy() {
        return new Settings(kind, values.clone());
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Settings that && kind == that.kind && Arrays.equals(values, that.values);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(values);
    }

    /** Lists the values that differ from Azure's defaults. */
    @Override
    public String toString() {
        StringJoiner changed = new StringJoiner(", ", "{", "}");
        for (EntitySetting<?> setting : EntitySetting.ALL) {
            if (!Objects.equals(values[setting.index], setting.defaultValue())) {
                changed.add(setting + "=" + values[setting.index]);
            }
        }
        return changed.toString();
    }
}
