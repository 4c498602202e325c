package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.admin.QueueProperties;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiFunction;

/** Turns the file's JSON into a {@link Topology}. What is wrong is recorded and left out, and the reading goes on. */
final class TopologyReader {
    private TopologyReader() {}

    static Topology read(JsonNode root, Problems problems) {
        Section file = new Section(
                        root,
                        Place.FILE,
                        problems,
                        Key.setOf(Key.USER_CONFIG, Key.NAMESPACES),
                        Section.OtherKeys.IGNORED)
                .flatten(Key.USER_CONFIG);
        JsonNode object = root.isObject() ? file.required(Key.NAMESPACES, TopologyReader::onlyNamespace) : null;
        if (object == null) {
            return new Topology(null, List.of(), List.of());
        }
        Section namespace = new Section(
                object, Place.FILE, problems, Key.setOf(Key.NAME, Key.QUEUES, Key.TOPICS), Section.OtherKeys.IGNORED);
        return new Topology(namespace.optional(Key.NAME, Values::text), queues(namespace), topics(namespace));
    }

    private static JsonNode onlyNamespace(JsonNode list) {
        if (!list.isArray()) {
            throw Values.expected("a list in [ ] of one namespace", list);
        }
        if (list.size() != 1) {
            throw new IllegalArgumentException("Expected one namespace, but found " + list.size()
                    + ". Each needs its own file and its own Pocketbus.");
        }
        return list.get(0);
    }

    private static List<QueueProperties> queues(Section namespace) {
        return named(
                EntityFormat.QUEUE.listedIn(namespace, Key.QUEUES),
                (name, queue) -> new QueueProperties(name, EntityFormat.QUEUE.read(queue)));
    }

    private static List<Topology.Topic> topics(Section namespace) {
        return named(
                EntityFormat.TOPIC.listedIn(namespace, Key.TOPICS, Key.SUBSCRIPTIONS),
                (name, topic) -> new Topology.Topic(name, EntityFormat.TOPIC.read(topic), subscriptions(topic)));
    }

    private static List<Topology.Subscription> subscriptions(Section topic) {
        return named(
                EntityFormat.SUBSCRIPTION.listedIn(topic, Key.SUBSCRIPTIONS, Key.RULES),
                (name, subscription) -> new Topology.Subscription(
                        name, EntityFormat.SUBSCRIPTION.read(subscription), rules(subscription)));
    }

    private static List<Topology.Rule> rules(Section subscription) {
        List<Topology.Rule> declared = named(RuleFormat.listedIn(subscription), RuleFormat::read);
        return declared.isEmpty() ? List.of(Topology.Rule.DEFAULT) : declared;
    }

    /** An entity without a name is left out, but is still read for its other problems. */
    private static <T> List<T> named(List<Section> sections, BiFunction<String, Section, T> reader) {
        List<T> entities = new ArrayList<>();
        for (Section section : sections) {
            String name = section.required(Key.NAME, Values::text);
            T entity = reader.apply(Objects.requireNonNullElse(name, ""), section);
            if (name != null) {
                entities.add(entity);
            }
        }
        return List.copyOf(entities);
    }
}
