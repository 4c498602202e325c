package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.spi.IsoDurations;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** How the settings of an entity appear in the file. */
final class EntityFormat {
    /** The emulator's defaults for these are not Azure's, so a written file always states them. */
    private static final Set<EntitySetting<?>> ALWAYS_WRITTEN = Set.of(
            EntitySetting.DEFAULT_MESSAGE_TIME_TO_LIVE,
            EntitySetting.MAX_DELIVERY_COUNT,
            EntitySetting.DUPLICATE_DETECTION_HISTORY_TIME_WINDOW);

    private EntityFormat() {}

    static String nameOf(EntityKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    /** Returns the entities of a kind listed under a key, which may have the given children. */
    static List<Section> listedIn(Section parent, EntityKind kind, Key list, Key... children) {
        Set<Key> keys = Key.setOf(children);
        settingsOf(kind).forEach(setting -> keys.add(Key.of(setting)));
        return parent.entities(list, nameOf(kind), keys);
    }

    /** Reads an entity's settings. A wrong one is recorded, and keeps its default. */
    static EntityOptions read(EntityKind kind, Section entity) {
        EntityOptions.Builder<?> builder = kind.builder();
        for (EntitySetting<?> setting : settingsOf(kind)) {
            entity.optional(Key.of(setting), value -> {
                setting.setText(builder, text(setting, value));
                return builder;
            });
        }
        try {
            return builder.build();
        } catch (IllegalArgumentException statusOfAnotherKind) {
            entity.error(Key.of(EntitySetting.STATUS), statusOfAnotherKind);
            return kind.builder().build();
        }
    }

    static ObjectNode write(EntityOptions options) {
        ObjectNode properties = JsonNodeFactory.instance.objectNode();
        for (EntitySetting<?> setting : settingsOf(EntityKind.of(options))) {
            if (ALWAYS_WRITTEN.contains(setting) || isChanged(setting, options)) {
                Object value = setting.valueIn(options);
                boolean isJsonValue = value instanceof Number || value instanceof Boolean;
                properties.set(setting.azureName(), ConfigJson.tree(isJsonValue ? value : setting.textIn(options)));
            }
        }
        return properties;
    }

    /** Returns, for each setting that is not at its default, options that change only that. */
    static Map<Key, EntityOptions> eachChangeAlone(EntityOptions options) {
        EntityKind kind = EntityKind.of(options);
        Map<Key, EntityOptions> alone = new LinkedHashMap<>();
        for (EntitySetting<?> setting : settingsOf(kind)) {
            if (isChanged(setting, options)) {
                EntityOptions.Builder<?> builder = kind.builder();
                setting.copy(options, builder);
                alone.put(Key.of(setting), builder.build());
            }
        }
        return alone;
    }

    /** Authorization rules are left out, since their keys are secrets. */
    private static List<EntitySetting<?>> settingsOf(EntityKind kind) {
        return kind.settings().stream()
                .filter(setting -> setting != EntitySetting.AUTHORIZATION_RULES)
                .toList();
    }

    /** The file may spell a value in more ways than a setting reads, such as {@code "True"} or {@code 3.0}. */
    private static String text(EntitySetting<?> setting, JsonNode value) {
        return switch (setting.type()) {
            case FLAG -> String.valueOf(Values.flag(value));
            case INT, LONG -> String.valueOf(Values.integer(value));
            case DURATION -> IsoDurations.format(Values.duration(value));
            default -> Values.text(value);
        };
    }

    private static boolean isChanged(EntitySetting<?> setting, EntityOptions options) {
        return !Objects.equals(setting.valueIn(options), setting.defaultValue());
    }
}
