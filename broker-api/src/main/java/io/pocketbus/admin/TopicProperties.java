package io.pocketbus.admin;

/**
 * A topic and its settings.
 *
 * @param name the name, spelled as it was created
 * @param options the settings in force
 */
public record TopicProperties(String name, TopicOptions options) {}
