package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * How the settings of one kind of entity appear in the file.
 *
 * @param <B> the builder of its options
 * @param <O> its options
 */
final class EntityFormat<B, O extends EntityOptions> {
    static final EntityFormat<QueueOptions.Builder, QueueOptions> QUEUE = new EntityFormat<>(
            "queue",
            QueueOptions::builder,
            QueueOptions.Builder::build,
            List.of(Setting.OF_RECEIVABLES, Setting.OF_SENDABLES, Setting.OF_EVERY_ENTITY));
    static final EntityFormat<TopicOptions.Builder, TopicOptions> TOPIC = new EntityFormat<>(
            "topic",
            TopicOptions::builder,
            TopicOptions.Builder::build,
            List.of(Setting.OF_SENDABLES, Setting.OF_TOPICS, Setting.OF_EVERY_ENTITY));
    static final EntityFormat<SubscriptionOptions.Builder, SubscriptionOptions> SUBSCRIPTION = new EntityFormat<>(
            "subscription",
            SubscriptionOptions::builder,
            SubscriptionOptions.Builder::build,
            List.of(Setting.OF_RECEIVABLES, Setting.OF_SUBSCRIPTIONS, Setting.OF_EVERY_ENTITY));

    /** The emulator's defaults for these are not Azure's, so a written file always states them. */
    private static final Set<Key> ALWAYS_WRITTEN = EnumSet.of(
            Key.DEFAULT_MESSAGE_TIME_TO_LIVE, Key.MAX_DELIVERY_COUNT, Key.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW);

    private final String kind;
    private final Supplier<B> newBuilder;
    private final Function<B, O> build;
    private final List<Setting<? super B, ? super O>> settings = new ArrayList<>();

    private EntityFormat(
            String kind,
            Supplier<B> newBuilder,
            Function<B, O> build,
            List<List<? extends Setting<? super B, ? super O>>> groups) {
        this.kind = kind;
        this.newBuilder = newBuilder;
        this.build = build;
        groups.forEach(settings::addAll);
    }

    String kind() {
        return kind;
    }

    O defaults() {
        return build.apply(newBuilder.get());
    }

    /** Returns the entities of this kind listed under a key, which may have the given children. */
    List<Section> listedIn(Section parent, Key list, Key... children) {
        Set<Key> keys = EnumSet.noneOf(Key.class);
        settings.forEach(setting -> keys.add(setting.key()));
        Collections.addAll(keys, children);
        return parent.entities(list, kind, keys);
    }

    /** Reads an entity's settings. A wrong one is recorded, and keeps its default. */
    O read(Section entity) {
        B builder = newBuilder.get();
        for (Setting<? super B, ? super O> setting : settings) {
            entity.optional(setting.key(), value -> setting.reader().apply(builder, value));
        }
        try {
            return build.apply(builder);
        } catch (IllegalArgumentException statusOfAnotherKind) {
            entity.error(Key.STATUS, statusOfAnotherKind);
            return defaults();
        }
    }

    ObjectNode write(O options) {
        ObjectNode properties = JsonNodeFactory.instance.objectNode();
        for (Setting<? super B, ? super O> setting : settings) {
            if (ALWAYS_WRITTEN.contains(setting.key()) || isChanged(setting, options)) {
                properties.set(setting.key().toString(), setting.write(options));
            }
        }
        return properties;
    }

    /** Returns, for each setting that is not at its default, options that change only that. */
    Map<Key, O> eachChangeAlone(O options) {
        Map<Key, O> alone = new EnumMap<>(Key.class);
        for (Setting<? super B, ? super O> setting : settings) {
            if (isChanged(setting, options)) {
                B builder = newBuilder.get();
                var unused = setting.reader().apply(builder, setting.write(options));
                alone.put(setting.key(), build.apply(builder));
            }
        }
        return alone;
    }

    private boolean isChanged(Setting<? super B, ? super O> setting, O options) {
        return !Objects.equals(setting.getter().apply(options), setting.getter().apply(defaults()));
    }
}
