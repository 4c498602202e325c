package io.pocketbus.core.config;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.core.config.Topology.Definition;
import io.pocketbus.core.config.Topology.RuleDefinition;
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
        return new Topology(
                namespace.optional(Key.NAME, Values::text),
                entities(namespace, EntityKind.QUEUE, Key.QUEUES),
                entities(namespace, EntityKind.TOPIC, Key.TOPICS, Key.SUBSCRIPTIONS));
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

    private static List<Definition> entities(Section parent, EntityKind kind, Key list, Key... children) {
        return named(
                EntityFormat.listedIn(parent, kind, list, children), (name, entity) -> definition(kind, name, entity));
    }

    private static Definition definition(EntityKind kind, String name, Section entity) {
        return new Definition(
                name,
                EntityFormat.read(kind, entity),
                entities(entity, EntityKind.SUBSCRIPTION, Key.SUBSCRIPTIONS, Key.RULES),
                kind == EntityKind.SUBSCRIPTION ? rules(entity) : List.of());
    }

    private static List<RuleDefinition> rules(Section subscription) {
        List<RuleDefinition> declared = named(RuleFormat.listedIn(subscription), RuleFormat::read);
        return declared.isEmpty() ? List.of(RuleDefinition.DEFAULT) : declared;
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
