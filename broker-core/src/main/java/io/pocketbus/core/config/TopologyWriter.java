package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.core.config.Topology.Definition;
import io.pocketbus.core.config.Topology.RuleDefinition;
import java.util.List;

/** Turns a {@link Topology} into the file's JSON. */
final class TopologyWriter {
    /** In the file an empty list of rules takes every message, so a subscription without rules gets this one. */
    private static final RuleDefinition TAKE_NOTHING =
            new RuleDefinition(RuleProperties.DEFAULT_RULE_NAME, new FalseRuleFilter(), null);

    private TopologyWriter() {}

    static JsonNode write(Topology topology) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        ObjectNode config = root.putObject(Key.USER_CONFIG.toString());
        ObjectNode namespace =
                list(config, Key.NAMESPACES).addObject().put(Key.NAME.toString(), topology.namespaceName());
        addEntities(list(namespace, Key.QUEUES), topology.queues());
        addEntities(list(namespace, Key.TOPICS), topology.topics());
        // The emulator's schema requires this.
        config.putObject(Key.LOGGING.toString()).put(Key.TYPE.toString(), "Console");
        return root;
    }

    private static void addEntities(ArrayNode list, List<Definition> entities) {
        for (Definition entity : entities) {
            ObjectNode object = add(list, entity.name(), EntityFormat.write(entity.options()));
            if (entity.kind() == EntityKind.TOPIC) {
                addEntities(list(object, Key.SUBSCRIPTIONS), entity.subscriptions());
            } else if (entity.kind() == EntityKind.SUBSCRIPTION
                    && !entity.rules().equals(List.of(RuleDefinition.DEFAULT))) {
                addRules(list(object, Key.RULES), entity.rules());
            }
        }
    }

    private static void addRules(ArrayNode list, List<RuleDefinition> rules) {
        for (RuleDefinition rule : rules.isEmpty() ? List.of(TAKE_NOTHING) : rules) {
            add(list, rule.name(), RuleFormat.write(rule));
        }
    }

    private static ArrayNode list(ObjectNode parent, Key key) {
        return parent.putArray(key.toString());
    }

    private static ObjectNode add(ArrayNode list, String name, ObjectNode properties) {
        return list.addObject().put(Key.NAME.toString(), name).set(Key.PROPERTIES.toString(), properties);
    }
}
