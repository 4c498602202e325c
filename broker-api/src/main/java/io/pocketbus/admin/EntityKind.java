package io.pocketbus.admin;

import java.util.List;

/** What an entity is, which decides the settings that it has. */
public enum EntityKind {
    /** A queue, whose options are {@link QueueOptions}. */
    QUEUE,
    /** A topic, whose options are {@link TopicOptions}. */
    TOPIC,
    /** A subscription, whose options are {@link SubscriptionOptions}. */
    SUBSCRIPTION;

    /** Returns the kind of entity that the options are for. */
    public static EntityKind of(EntityOptions options) {
        return options instanceof QueueOptions ? QUEUE : options instanceof TopicOptions ? TOPIC : SUBSCRIPTION;
    }

    /** Returns every setting of this kind, in the order in which Microsoft's Java SDK sends them to Azure. */
    public List<EntitySetting<?>> settings() {
        return switch (this) {
            case QUEUE -> EntitySetting.OF_QUEUES;
            case TOPIC -> EntitySetting.OF_TOPICS;
            case SUBSCRIPTION -> EntitySetting.OF_SUBSCRIPTIONS;
        };
    }

    /** Returns a builder of this kind's options, which starts from Azure's defaults. */
    public EntityOptions.Builder<?> builder() {
        return switch (this) {
            case QUEUE -> QueueOptions.builder();
            case TOPIC -> TopicOptions.builder();
            case SUBSCRIPTION -> SubscriptionOptions.builder();
        };
    }
}
