package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.FalseRuleFilter;
import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.RuleProperties;
import java.util.List;

/** Turns a {@link Topology} into the file's JSON. */
final class TopologyWriter {
    /** In the file an empty list of rules takes every message, so a subscription without rules gets this one. */
    private static final Topology.Rule TAKE_NOTHING =
            new Topology.Rule(RuleProperties.DEFAULT_RULE_NAME, new FalseRuleFilter(), null);

    private TopologyWriter() {}

    static JsonNode write(Topology topology) {
        ObjectNode root = JsonNodeFactory.instance.objectNode();
        ObjectNode config = root.putObject(Key.USER_CONFIG.toString());
        ObjectNode namespace =
                list(config, Key.NAMESPACES).addObject().put(Key.NAME.toString(), topology.namespaceName());
        ArrayNode queues = list(namespace, Key.QUEUES);
        for (QueueProperties queue : topology.queues()) {
            add(queues, queue.name(), EntityFormat.QUEUE.write(queue.options()));
        }
        ArrayNode topics = list(namespace, Key.TOPICS);
        for (Topology.Topic topic : topology.topics()) {
            ArrayNode subscriptions =
                    list(add(topics, topic.name(), EntityFormat.TOPIC.write(topic.options())), Key.SUBSCRIPTIONS);
            topic.subscriptions().forEach(subscription -> addSubscription(subscriptions, subscription));
        }
        // The emulator's schema requires this.
        config.putObject(Key.LOGGING.toString()).put(Key.TYPE.toString(), "Console");
        return root;
    }

    private static void addSubscription(ArrayNode subscriptions, Topology.Subscription subscription) {
        ObjectNode object =
                add(subscriptions, subscription.name(), EntityFormat.SUBSCRIPTION.write(subscription.options()));
        if (!subscription.rules().equals(List.of(Topology.Rule.DEFAULT))) {
            ArrayNode rules = list(object, Key.RULES);
            for (Topology.Rule rule : subscription.rules().isEmpty() ? List.of(TAKE_NOTHING) : subscription.rules()) {
                add(rules, rule.name(), RuleFormat.write(rule));
            }
        }
    }

    private static ArrayNode list(ObjectNode parent, Key key) {
        return parent.putArray(key.toString());
    }

    private static ObjectNode add(ArrayNode list, String name, ObjectNode properties) {
        return list.addObject().put(Key.NAME.toString(), name).set(Key.PROPERTIES.toString(), properties);
    }
}
