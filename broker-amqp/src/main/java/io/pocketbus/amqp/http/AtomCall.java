package io.pocketbus.amqp.http;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.SubscriptionProperties;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import io.pocketbus.spi.atom.Atom;
import io.pocketbus.spi.atom.OptionsXml;
import io.pocketbus.spi.atom.RuleXml;
import io.pocketbus.spi.atom.XmlElement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One call of the Atom API: finds the resource that its path names, and does what its method asks. */
final class AtomCall {
    private static final int PAGE_SIZE = 100;

    private final ServiceBusAdministrationClient admin;
    private final WebRequest request;
    private final Credentials credentials;
    private final AtomWriter atom;
    private final EntityEntries entries;

    AtomCall(ServiceBusAdministrationClient admin, WebRequest request, Credentials credentials) {
        this.admin = admin;
        this.request = request;
        this.credentials = credentials;
        this.atom = new AtomWriter(HttpApi.originOf(request));
        this.entries = new EntityEntries(admin, atom, request.query().getOrDefault("api-version", ""));
    }

    /** Reads the path from its end, because the name of a queue or topic may hold slashes. */
    WebResponse answer() {
        String path = request.path();
        if (path.isEmpty()) {
            throw new Refusal(404, "This is Pocketbus. Try /health, /$Resources/queues or /$Resources/topics.");
        } else if (path.equalsIgnoreCase("$namespaceinfo")) {
            requireRead();
            return atom.entry(200, entries.namespace());
        } else if (path.equalsIgnoreCase("$Resources/queues")) {
            return page("Queues", admin::listQueues, entries::queue);
        } else if (path.equalsIgnoreCase("$Resources/topics")) {
            return page("Topics", admin::listTopics, entries::topic);
        } else if (has("subscriptions", 4) && has("rules", 2)) {
            return rule(before(4), fromEnd(3), fromEnd(1));
        } else if (has("subscriptions", 3) && has("rules", 1)) {
            String topic = before(3);
            String subscription = fromEnd(2);
            return page(
                    "Rules",
                    () -> admin.listRules(topic, subscription),
                    rule -> EntityEntries.rule(topic, subscription, rule));
        } else if (has("subscriptions", 2)) {
            return subscription(before(2), fromEnd(1));
        } else if (has("subscriptions", 1)) {
            return page("Subscriptions", () -> admin.listSubscriptions(before(1)), entries::subscription);
        }
        return queueOrTopic(path);
    }

    private WebResponse queueOrTopic(String name) {
        return dispatch(
                () -> admin.topicExists(name)
                        ? entries.topic(admin.getTopic(name))
                        : entries.queue(admin.getQueue(name)),
                () -> putQueueOrTopic(name),
                () -> {
                    if (admin.topicExists(name)) {
                        admin.deleteTopic(name);
                    } else {
                        admin.deleteQueue(name);
                    }
                });
    }

    private Entry putQueueOrTopic(String name) {
        XmlElement description = description("QueueDescription", "TopicDescription");
        if (description.name().equals("QueueDescription")) {
            QueueOptions options = credentials.checkForwards((QueueOptions) options(description, EntityKind.QUEUE));
            QueueOptions present = isUpdate() ? admin.getQueue(name).options() : null;
            checkWindow(options, present);
            if (present != null && options.maxMessageCount() == null) {
                // The SDKs do not know this setting, so their updates would always remove it.
                options = options.toBuilder()
                        .maxMessageCount(present.maxMessageCount())
                        .build();
            }
            return entries.queue(isUpdate() ? admin.updateQueue(name, options) : admin.createQueue(name, options));
        }
        TopicOptions options = (TopicOptions) options(description, EntityKind.TOPIC);
        checkWindow(options, isUpdate() ? admin.getTopic(name).options() : null);
        return entries.topic(isUpdate() ? admin.updateTopic(name, options) : admin.createTopic(name, options));
    }

    private static EntityOptions options(XmlElement description, EntityKind kind) {
        OptionsXml.requireKnownElements(description, kind);
        return OptionsXml.read(description, kind);
    }

    /** A duplicate window under Azure's least can be set only by Config.json, but an update may send it back. */
    private static void checkWindow(SendableOptions wanted, @Nullable SendableOptions present) {
        Duration window = wanted.duplicateDetectionHistoryTimeWindow();
        if (present == null || !window.equals(present.duplicateDetectionHistoryTimeWindow())) {
            QueueOptions.builder().duplicateDetectionHistoryTimeWindow(window);
        }
    }

    private WebResponse subscription(String topic, String name) {
        return dispatch(
                () -> entries.subscription(admin.getSubscription(topic, name)),
                () -> entries.subscription(putSubscription(topic, name)),
                () -> admin.deleteSubscription(topic, name));
    }

    private SubscriptionProperties putSubscription(String topic, String name) {
        XmlElement description = description("SubscriptionDescription");
        SubscriptionOptions options =
                credentials.checkForwards((SubscriptionOptions) options(description, EntityKind.SUBSCRIPTION));
        if (isUpdate()) {
            return admin.updateSubscription(topic, name, options);
        }
        XmlElement rule = description.child(RuleXml.FIRST_RULE).orElse(null);
        if (rule == null) {
            return admin.createSubscription(topic, name, options);
        }
        String ruleName = rule.text("Name").orElse(RuleProperties.DEFAULT_RULE_NAME);
        return admin.createSubscription(
                topic, name, options, ruleName, RuleXml.readFilter(rule), RuleXml.readAction(rule));
    }

    private WebResponse rule(String topic, String subscription, String name) {
        return dispatch(
                () -> EntityEntries.rule(topic, subscription, admin.getRule(topic, subscription, name)),
                () -> EntityEntries.rule(topic, subscription, putRule(topic, subscription, name)),
                () -> admin.deleteRule(topic, subscription, name));
    }

    private RuleProperties putRule(String topic, String subscription, String name) {
        XmlElement description = description(RuleXml.ELEMENT_NAME);
        RuleXml.requireKnownElements(description);
        RuleFilter filter = RuleXml.readFilter(description);
        SqlRuleAction action = RuleXml.readAction(description);
        return isUpdate()
                ? admin.updateRule(topic, subscription, name, filter, action)
                : admin.createRule(topic, subscription, name, filter, action);
    }

    private WebResponse dispatch(Supplier<Entry> get, Supplier<Entry> put, Runnable delete) {
        return switch (request.method()) {
            case "GET", "HEAD" -> atom.entry(200, get.get());
            case "PUT" -> atom.entry(isUpdate() ? 200 : 201, put.get());
            case "DELETE" -> {
                delete.run();
                yield WebResponse.empty(200);
            }
            default ->
                throw new Refusal(
                        405, "An entity takes GET, PUT and DELETE. To send, POST to its path with /messages added.");
        };
    }

    private <T> WebResponse page(String title, Supplier<List<T>> list, Function<T, Entry> describe) {
        requireRead();
        int skip = number("$skip", 0, 0);
        int top = number("$top", PAGE_SIZE, 1);
        List<T> all = list.get();
        List<Entry> page = new ArrayList<>();
        int next = skip;
        while (next < all.size() && page.size() < top) {
            try {
                page.add(describe.apply(all.get(next++)));
            } catch (MessagingEntityNotFoundException deletedMeanwhile) {
                // The next one takes its place.
            }
        }
        String nextQuery = next < all.size() ? "%24skip=" + (skip + page.size()) + "&%24top=" + top : null;
        return atom.feed(request.path(), title, page, nextQuery);
    }

    private int number(String parameter, int absent, int least) {
        String text = request.query().get(parameter);
        if (text == null) {
            return absent;
        }
        if (!text.matches("\\d{1,18}") || Long.parseLong(text) < least) {
            throw new Refusal(
                    400, parameter + " must be a whole number from " + least + " up, but was '" + text + "'.");
        }
        return (int) Math.min(Long.parseLong(text), Integer.MAX_VALUE);
    }

    private XmlElement description(String... kinds) {
        return Atom.content(XmlElement.parse(request.body()), kinds);
    }

    private boolean isUpdate() {
        return request.headers().containsKey("If-Match");
    }

    private void requireRead() {
        if (!request.isRead()) {
            throw new Refusal(405, "'" + request.path() + "' takes only GET.");
        }
    }

    /** Returns whether the keyword stands this far from the path's end, with a name before it. */
    private boolean has(String keyword, int distance) {
        return request.segments().size() > distance && fromEnd(distance).equalsIgnoreCase(keyword);
    }

    private String fromEnd(int distance) {
        return request.segments().get(request.segments().size() - distance);
    }

    private String before(int distance) {
        return String.join("/", request.segments().subList(0, request.segments().size() - distance));
    }
}
