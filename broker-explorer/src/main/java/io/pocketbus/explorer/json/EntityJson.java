package io.pocketbus.explorer.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.EntitySetting;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.core.inspect.EntityView;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.IsoDurations;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Entities, and their settings as the broker's table declares them. */
public final class EntityJson {
    private EntityJson() {}

    public static ObjectNode summary(EntityView entity) {
        EntityPath path = entity.path();
        EntityOptions options = entity.options();
        ObjectNode json = Json.object()
                .put("path", path.toString())
                .put("kind", Json.name(EntityKind.of(options)))
                .put("name", Objects.requireNonNullElse(path.subscription(), path.name()))
                .put("status", Json.name(options.status()))
                .put(
                        "requiresSession",
                        options instanceof ReceivableOptions receivable && receivable.requiresSession());
        if (options instanceof ReceivableOptions receivable) {
            Json.putIfPresent(json, "forwardTo", receivable.forwardTo());
            Json.putIfPresent(json, "forwardDeadLetteredMessagesTo", receivable.forwardDeadLetteredMessagesTo());
        }
        if (path.subscription() != null) {
            json.put("topic", path.name()).put("ruleCount", entity.ruleCount());
            RuleFilter first = entity.firstFilter();
            Json.putIfPresent(json, "firstFilter", first == null ? null : RuleJson.describe(first));
        }
        EntityView.Counts counts = entity.counts();
        json.putObject("counts")
                .put("available", counts.available())
                .put("locked", counts.locked())
                .put("deferred", counts.deferred())
                .put("scheduled", counts.scheduled())
                .put("deadLettered", counts.deadLettered())
                .put("transferDeadLettered", counts.transferDeadLettered());
        return json;
    }

    public static ObjectNode settings(EntityOptions options) {
        ObjectNode json = Json.object();
        settingsOf(EntityKind.of(options))
                .forEach(setting -> json.set(setting.name(), write(setting.valueIn(options))));
        return json;
    }

    /** Describes the settings of each kind of entity, for a form. */
    public static ObjectNode table() {
        ObjectNode json = Json.object();
        for (EntityKind kind : EntityKind.values()) {
            json.set(Json.name(kind), Json.array(settingsOf(kind), EntityJson::describe));
        }
        return json;
    }

    /** Returns the options with the settings that are given changed. Null stands for a setting's default. */
    public static EntityOptions change(EntityOptions options, Fields changes) {
        EntityKind kind = EntityKind.of(options);
        List<EntitySetting<?>> settings = settingsOf(kind);
        changes.allowing(settings.stream().map(EntitySetting::name).toList());
        EntityOptions.Builder<?> builder = options.toBuilder();
        for (EntitySetting<?> setting : settings) {
            String text = changes.optional(setting.name());
            if (text != null) {
                setting.setText(builder, text);
            } else if (changes.has(setting.name())) {
                setting.copy(kind.builder().build(), builder);
            }
        }
        return builder.build();
    }

    /** An entity's keys are never shown, and so cannot be edited either. */
    private static List<EntitySetting<?>> settingsOf(EntityKind kind) {
        return kind.settings().stream()
                .filter(setting -> setting.type() != EntitySetting.Type.AUTHORIZATION_RULES)
                .toList();
    }

    private static ObjectNode describe(EntitySetting<?> setting) {
        ObjectNode json = Json.object()
                .put("name", setting.name())
                .put("type", Json.name(setting.type()))
                .put("fixed", setting.isFixed());
        if (setting.type() == EntitySetting.Type.STATUS) {
            json.set(
                    "choices",
                    Json.array(
                            Stream.of(EntityStatus.values())
                                    .filter(EntityStatus::isSettable)
                                    .toList(),
                            EntityJson::write));
        }
        return json.set("defaultValue", write(setting.defaultValue()));
    }

    private static JsonNode write(@Nullable Object value) {
        if (value instanceof Duration duration) {
            return TextNode.valueOf(IsoDurations.format(duration));
        }
        return Json.MAPPER.valueToTree(value instanceof EntityStatus status ? Json.name(status) : value);
    }
}
