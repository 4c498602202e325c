package io.pocketbus.core.trace;

import io.pocketbus.admin.QueueProperties;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.SubscriptionRuntimeProperties;
import io.pocketbus.admin.TopicProperties;
import io.pocketbus.spi.Administration;
import io.pocketbus.spi.Listings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Draws entities, counts, rules and forwards as a Mermaid flowchart. */
public final class TopologyDiagram {
    private static final int MOST_RULES_SHOWN = 10;

    private final Administration admin;
    private final StringBuilder text = new StringBuilder("flowchart LR\n");
    private final Map<String, String> nodeByName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final List<Forward> forwards = new ArrayList<>();
    private int nodes;

    private TopologyDiagram(Administration admin) {
        this.admin = admin;
    }

    /** Returns the diagram's source. */
    public static String draw(Administration admin) {
        TopologyDiagram diagram = new TopologyDiagram(admin);
        Listings.readEach(admin.listQueues(), diagram::queue);
        Listings.readEach(admin.listTopics(), diagram::topic);
        diagram.forwards.forEach(diagram::forward);
        return diagram.text.toString();
    }

    private void queue(QueueProperties queue) {
        QueueRuntimeProperties counts = admin.getQueueRuntimeProperties(queue.name());
        List<String> label = label(
                queue.name(),
                counts.activeMessageCount(),
                counts.deadLetterMessageCount(),
                counts.transferDeadLetterMessageCount());
        addCount(label, counts.scheduledMessageCount(), "scheduled");
        nodeByName.put(queue.name(), receivable(label, queue.options()));
    }

    private void topic(TopicProperties topic) {
        List<String> label = new ArrayList<>(List.of(topic.name()));
        addCount(label, admin.getTopicRuntimeProperties(topic.name()).scheduledMessageCount(), "scheduled");
        String node = node("{{", label, "}}");
        nodeByName.put(topic.name(), node);
        Listings.readEach(admin.listSubscriptions(topic.name()), each -> subscription(topic.name(), node, each));
    }

    private void subscription(String topic, String topicNode, SubscriptionProperties subscription) {
        SubscriptionRuntimeProperties counts = admin.getSubscriptionRuntimeProperties(topic, subscription.name());
        List<String> rules = rules(admin.listRules(topic, subscription.name()));
        List<String> label = label(
                subscription.name(),
                counts.activeMessageCount(),
                counts.deadLetterMessageCount(),
                counts.transferDeadLetterMessageCount());
        edge(topicNode, "-->", rules, receivable(label, subscription.options()));
    }

    private String receivable(List<String> label, ReceivableOptions options) {
        String node = node("[", label, "]");
        forwards.add(new Forward(node, options.forwardTo(), "==>", "forwards"));
        forwards.add(new Forward(node, options.forwardDeadLetteredMessagesTo(), "-.->", "dead letters"));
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

    private static List<String> label(String name, long active, long deadLetters, long transferDeadLetters) {
        List<String> label = new ArrayList<>(List.of(name, active + " active"));
        addCount(label, deadLetters, "dead-lettered");
        addCount(label, transferDeadLetters, "transfer dead-lettered");
        return label;
    }

    private static void addCount(List<String> label, long count, String what) {
        if (count > 0) {
            label.add(count + " " + what);
        }
    }

    private static List<String> rules(List<RuleProperties> rules) {
        List<String> lines = new ArrayList<>();
        for (RuleProperties rule : rules.subList(0, Math.min(rules.size(), MOST_RULES_SHOWN))) {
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
