package io.pocketbus.admin;

/** The base of all options and their builders, through which the shared interfaces reach the {@link Settings}. */
abstract class SettingsHolder {
    final Settings settings;

    SettingsHolder(Settings settings) {
        this.settings = settings;
    }
}
