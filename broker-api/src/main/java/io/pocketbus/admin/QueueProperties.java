package io.pocketbus.admin;

/**
 * A queue and its settings.
 *
 * @param name the name, spelled as it was created
 * @param options the settings in force
 */
public record QueueProperties(String name, QueueOptions options) {}
