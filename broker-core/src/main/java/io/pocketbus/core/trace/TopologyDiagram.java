package io.pocketbus.core.trace;

import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.core.delivery.SubQueues;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.entity.Entities;
import io.pocketbus.core.entity.Entity;
import io.pocketbus.core.entity.Queue;
import io.pocketbus.core.entity.Rule;
import io.pocketbus.core.entity.Topic;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Draws entities, counts, rules and forwards as a Mermaid flowchart. */
public final class TopologyDiagram {
    private static final int MOST_RULES_SHOWN = 10;

    private final StringBuilder text = new StringBuilder("flowchart LR\n");
    private final Map<String, String> nodeByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Forward> forwards = new ArrayList<>();
    private int nodes;

    private TopologyDiagram() {}

    /** Returns the diagram's source. */
    public static String draw(Entities entities) {
        TopologyDiagram diagram = new TopologyDiagram();
        entities.all(Queue.class).forEach(diagram::destination);
        entities.all(Topic.class).forEach(diagram::destination);
        diagram.forwards.forEach(diagram::forward);
        return diagram.text.toString();
    }

    private void destination(Destination destination) {
        String node = entity(destination);
        nodeByName.put(destination.name(), node);
        if (destination instanceof Topic topic) {
            topic.subscriptions().forEach(each -> edge(node, "-->", rules(each.rules()), entity(each)));
        }
    }

    private String entity(Entity entity) {
        List<String> label = new ArrayList<>(List.of(entity.name()));
        SubQueues subQueues = entity.subQueues();
        if (subQueues != null) {
            label.add(subQueues.activeCount() + " active");
            addCount(label, subQueues.deadLetters().size(), "dead-lettered");
            addCount(label, subQueues.transferDeadLetters().size(), "transfer dead-lettered");
        }
        addCount(label, entity.scheduledCount(), "scheduled");
        if (subQueues == null) {
            return node("{{", label, "}}");
        }
        String node = node("[", label, "]");
        forwards.add(new Forward(node, subQueues.main().forwardsTo(), "==>", "forwards"));
        forwards.add(new Forward(node, subQueues.deadLetters().forwardsTo(), "-.->", "dead letters"));
        return node;
    }

    private void forward(Forward forward) {
        if (forward.target() != null) {
            String to = nodeByName.computeIfAbsent(forward.target(), name -> node("(", List.of(name, "missing"), ")"));
            edge(forward.from(), forward.arrow(), List.of(forward.label()), to);
        }
    }

    private String node(String open, List<String> label, String close) {
        String id = "n" + ++nodes;
        text.append("    " + id + open + quote(label) + close + "\n");
        return id;
    }

    private void edge(String from, String arrow, List<String> label, String to) {
        text.append("    " + from + " " + arrow + "|" + quote(label) + "| " + to + "\n");
    }

    private static void addCount(List<String> label, long count, String what) {
        if (count > 0) {
            label.add(count + " " + what);
        }
    }

    private static List<String> rules(Collection<Rule> rules) {
        List<String> lines = new ArrayList<>();
        for (RuleProperties rule :
                rules.stream().limit(MOST_RULES_SHOWN).map(Rule::properties).toList()) {
            Object filter = rule.filter() instanceof SqlRuleFilter sql ? sql.sqlExpression() : rule.filter();
            String action =
                    rule.action() == null ? "" : ", then " + rule.action().sqlExpression();
            lines.add(rule.name() + ": " + filter + action);
        }
        addCount(lines, rules.size() - lines.size(), "more rules");
        return lines.isEmpty() ? List.of("no rules") : lines;
    }

    private static String quote(List<String> lines) {
        return lines.stream().map(TopologyDiagram::escape).collect(Collectors.joining("<br/>", "\"", "\""));
    }

    /** Writes all but harmless characters as entity codes, so that neither Mermaid nor HTML reads them as markup. */
    private static String escape(String line) {
        return line.codePoints()
                .mapToObj(c -> Character.isLetterOrDigit(c) || " .,-/='".indexOf(c) >= 0
                        ? Character.toString(c)
                        : "#" + c + ";")
                .collect(Collectors.joining());
    }

    private record Forward(String from, @Nullable String target, String arrow, String label) {}
}
