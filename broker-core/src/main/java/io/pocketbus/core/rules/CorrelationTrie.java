package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The correlation filters of one topic, each with an owner of type {@code T}.
 *
 * <p>A filter is a path from the root, one edge for each of its conditions, with its owner at the end. A message
 * follows only the edges that it satisfies, each found by hashing, so filters that it misses cost nothing.
 */
final class CorrelationTrie<T> {
    /** Past this, it is quicker to ask the node about each field of the message than the other way round. */
    private static final int MOST_FIELDS_TO_TRY = 8;

    private final Node<T> root = new Node<>();

    void add(T owner, List<Condition> conditions) {
        Node<T> node = root;
        for (Condition condition : conditions) {
            node = node.child(condition);
        }
        node.addOwner(owner);
    }

    /** Removes a filter that was added with this owner. */
    void remove(T owner, List<Condition> conditions) {
        List<Node<T>> path = new ArrayList<>(List.of(root));
        for (Condition condition : conditions) {
            path.add(path.get(path.size() - 1).child(condition));
        }
        path.get(conditions.size()).removeOwner(owner);
        for (int depth = conditions.size(); depth > 0 && path.get(depth).isUnused(); depth--) {
            path.get(depth - 1).removeChild(conditions.get(depth - 1));
        }
    }

    /** Adds the owner of each filter that selects the message to {@code matches}. */
    void collect(ServiceBusMessage message, List<T> matches) {
        if (root.isUnused()) {
            return;
        }
        // A work list, since a filter may name more properties than the stack has frames.
        List<Node<T>> reached = new ArrayList<>(2);
        root.advance(message, reached);
        for (int i = 0; i < reached.size(); i++) {
            Node<T> node = reached.get(i);
            for (T owner : node.owners) {
                matches.add(owner);
            }
            node.advance(message, reached);
        }
    }

    /** Most nodes are leaves with one owner. Those get no tables, so that large tries stay in the processor's cache. */
    private static final class Node<T> {
        Set<T> owners = Set.of();

        /** By field, then by the value that the field must have. */
        private Map<Field, Map<Object, Node<T>>> children = Map.of();

        void addOwner(T owner) {
            if (owners.isEmpty()) {
                owners = Set.of(owner);
                return;
            }
            if (owners.size() == 1) {
                owners = new LinkedHashSet<>(owners);
            }
            owners.add(owner);
        }

        void removeOwner(T owner) {
            if (owners.size() == 1) {
                owners = Set.of();
            } else {
                owners.remove(owner);
            }
        }

        Node<T> child(Condition condition) {
            if (children.isEmpty()) {
                children = new LinkedHashMap<>(2);
            }
            return children.computeIfAbsent(condition.field(), field -> new HashMap<>(2))
                    .computeIfAbsent(condition.value(), value -> new Node<>());
        }

        void removeChild(Condition condition) {
            children.computeIfPresent(condition.field(), (field, byValue) -> {
                byValue.remove(condition.value());
                return byValue.isEmpty() ? null : byValue;
            });
        }

        boolean isUnused() {
            return owners.isEmpty() && children.isEmpty();
        }

        /** Adds each child whose condition the message meets to {@code reached}. */
        void advance(ServiceBusMessage message, List<Node<T>> reached) {
            if (children.isEmpty()) {
                return;
            }
            if (children.size() <= MOST_FIELDS_TO_TRY) {
                for (Map.Entry<Field, Map<Object, Node<T>>> branch : children.entrySet()) {
                    follow(branch.getValue(), branch.getKey().read(message), reached);
                }
                return;
            }
            for (Field field : Field.Standard.ALL) {
                Map<Object, Node<T>> byValue = children.get(field);
                if (byValue != null) {
                    follow(byValue, field.read(message), reached);
                }
            }
            message.applicationProperties()
                    .forEach((name, value) -> follow(children.get(new Field.Property(name)), value, reached));
        }

        private void follow(@Nullable Map<Object, Node<T>> byValue, @Nullable Object value, List<Node<T>> reached) {
            if (byValue == null) {
                return;
            }
            for (Object wanted : Condition.valuesMetBy(value)) {
                Node<T> child = byValue.get(wanted);
                if (child != null) {
                    reached.add(child);
                }
            }
        }
    }
}
