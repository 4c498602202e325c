package io.pocketbus.admin;

/**
 * A subscription and its settings.
 *
 * @param topicName the name of its topic
 * @param name the name, spelled as it was created
 * @param options the settings in force
 */
public record SubscriptionProperties(String topicName, String name, SubscriptionOptions options) {}
