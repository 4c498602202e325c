package io.pocketbus.test.setup;

import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.SendableOptions;
import io.pocketbus.admin.SqlRuleAction;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Dialect;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.test.PocketbusTest;
import io.pocketbus.test.WithQueue;
import io.pocketbus.test.WithSubscription;
import io.pocketbus.test.WithTopic;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Reads a test's annotations into a blueprint, from the farthest to the nearest. */
public final class Annotations {
    private Annotations() {}

    /** Applies the annotations of enclosing classes, interfaces, superclasses and the class itself. */
    public static void read(Class<?> type, Blueprint into) {
        if (type.isMemberClass() && !Modifier.isStatic(type.getModifiers())) {
            read(type.getEnclosingClass(), into);
        }
        readHierarchy(type, into);
    }

    /** Applies the annotations of interfaces, superclasses and the class itself. */
    public static void readHierarchy(Class<?> type, Blueprint into) {
        if (type.getSuperclass() != null) {
            readHierarchy(type.getSuperclass(), into);
        }
        for (Class<?> implemented : type.getInterfaces()) {
            readHierarchy(implemented, into);
        }
        readOwn(type, into);
    }

    /** Applies the annotations that stand on the element, or on a user's annotation that does. */
    public static void readOwn(AnnotatedElement element, Blueprint into) {
        List<Annotation> found = new ArrayList<>();
        collect(element, new HashSet<>(), found);
        // Bare names come first, so that a declaration with settings beside them wins.
        for (Annotation annotation : found) {
            if (annotation instanceof PocketbusTest test) {
                apply(test, into);
            }
        }
        for (Annotation annotation : found) {
            if (annotation instanceof WithQueue queue) {
                into.declare(declaration(queue));
            } else if (annotation instanceof WithTopic topic) {
                into.declare(declaration(topic));
            } else if (annotation instanceof WithSubscription subscription) {
                into.declare(declaration(subscription));
            }
        }
    }

    private static void collect(AnnotatedElement element, Set<Class<?>> visited, List<Annotation> found) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            Class<?> type = annotation.annotationType();
            if (!type.getName().startsWith("java.") && !type.getName().startsWith("org.junit.") && visited.add(type)) {
                collect(type, visited, found);
            }
        }
        Collections.addAll(found, element.getDeclaredAnnotationsByType(PocketbusTest.class));
        Collections.addAll(found, element.getDeclaredAnnotationsByType(WithQueue.class));
        Collections.addAll(found, element.getDeclaredAnnotationsByType(WithTopic.class));
        Collections.addAll(found, element.getDeclaredAnnotationsByType(WithSubscription.class));
    }

    /** Applies the settings and entities of one annotation. */
    public static void apply(PocketbusTest test, Blueprint into) {
        into.tier = one("tier", List.of(test.tier()), into.tier);
        if (test.dialect().length > 0) {
            into.dialect = one("dialect", List.of(test.dialect()), Dialect.DOCUMENTED);
        }
        into.applicationClock = one("applicationClock", List.of(test.applicationClock()), into.applicationClock);
        if (!test.startingAt().isEmpty()) {
            into.start = parse("startingAt", test.startingAt(), "2030-01-01T09:00:00Z", Instant::parse);
            into.realTime = false;
        }
        for (boolean realTime : test.realTime()) {
            into.realTime = realTime;
        }
        ifGiven(test.config(), config -> into.config = config);
        ifGiven(test.shared(), name -> into.sharedName = name);
        for (String queue : test.queues()) {
            into.declare(new Declaration.Queue(queue, QueueOptions.defaults()));
        }
        for (String topic : test.topics()) {
            into.declare(new Declaration.Topic(topic, TopicOptions.defaults()));
        }
        for (String subscription : test.subscriptions()) {
            into.declare(subscriptionAt(subscription));
        }
    }

    private static Declaration subscriptionAt(String path) {
        int slash = path.lastIndexOf('/');
        if (slash <= 0) {
            throw new IllegalArgumentException("A subscription must be written as topic/name, but was '" + path + "'.");
        }
        EntityPath full = EntityPath.parse(path);
        return new Declaration.Subscription(
                full.subscription() == null ? path.substring(0, slash) : full.name(),
                path.substring(slash + 1),
                SubscriptionOptions.defaults(),
                List.of(Declaration.Rule.byDefault(new TrueRuleFilter())));
    }

    private static Declaration declaration(WithQueue queue) {
        QueueOptions.Builder options = QueueOptions.builder()
                .maxDeliveryCount(queue.maxDeliveryCount())
                .requiresSession(queue.requiresSession())
                .deadLetteringOnMessageExpiration(queue.deadLetteringOnMessageExpiration())
                .requiresDuplicateDetection(queue.requiresDuplicateDetection())
                .enablePartitioning(queue.enablePartitioning());
        duration("lockDuration", queue.lockDuration(), options::lockDuration);
        duration("defaultMessageTimeToLive", queue.defaultMessageTimeToLive(), options::defaultMessageTimeToLive);
        window(queue.duplicateDetectionHistoryTimeWindow(), options);
        ifGiven(queue.forwardTo(), options::forwardTo);
        ifGiven(queue.forwardDeadLetteredMessagesTo(), options::forwardDeadLetteredMessagesTo);
        return new Declaration.Queue(queue.name(), options.build());
    }

    private static Declaration declaration(WithTopic topic) {
        TopicOptions.Builder options = TopicOptions.builder()
                .requiresDuplicateDetection(topic.requiresDuplicateDetection())
                .enablePartitioning(topic.enablePartitioning());
        duration("defaultMessageTimeToLive", topic.defaultMessageTimeToLive(), options::defaultMessageTimeToLive);
        window(topic.duplicateDetectionHistoryTimeWindow(), options);
        return new Declaration.Topic(topic.name(), options.build());
    }

    private static Declaration declaration(WithSubscription wanted) {
        SubscriptionOptions.Builder options = SubscriptionOptions.builder()
                .maxDeliveryCount(wanted.maxDeliveryCount())
                .requiresSession(wanted.requiresSession())
                .deadLetteringOnMessageExpiration(wanted.deadLetteringOnMessageExpiration());
        duration("lockDuration", wanted.lockDuration(), options::lockDuration);
        duration("defaultMessageTimeToLive", wanted.defaultMessageTimeToLive(), options::defaultMessageTimeToLive);
        ifGiven(wanted.forwardTo(), options::forwardTo);
        ifGiven(wanted.forwardDeadLetteredMessagesTo(), options::forwardDeadLetteredMessagesTo);
        return new Declaration.Subscription(wanted.topic(), wanted.name(), options.build(), rules(wanted));
    }

    private static List<Declaration.Rule> rules(WithSubscription subscription) {
        List<Declaration.Rule> rules = new ArrayList<>();
        ifGiven(subscription.filter(), sql -> rules.add(Declaration.Rule.byDefault(new SqlRuleFilter(sql))));
        for (WithSubscription.Rule rule : subscription.rules()) {
            SqlRuleAction action = rule.action().isEmpty() ? null : new SqlRuleAction(rule.action());
            rules.add(new Declaration.Rule(rule.name(), new SqlRuleFilter(rule.filter()), action));
        }
        return rules.isEmpty() ? List.of(Declaration.Rule.byDefault(new TrueRuleFilter())) : rules;
    }

    private static void window(String text, SendableOptions.Builder<?> options) {
        duration("duplicateDetectionHistoryTimeWindow", text, options::duplicateDetectionHistoryTimeWindow);
    }

    private static void duration(String setting, String text, Consumer<Duration> setter) {
        ifGiven(text, given -> setter.accept(parse(setting, given, "PT30S", Duration::parse)));
    }

    private static void ifGiven(String text, Consumer<String> setter) {
        if (!text.isEmpty()) {
            setter.accept(text);
        }
    }

    private static <T> T parse(String setting, String text, String example, Function<String, T> parser) {
        try {
            return parser.apply(text);
        } catch (DateTimeParseException e) {
            throw new IllegalArgumentException(
                    setting + " must be ISO-8601, such as " + example + ", but was '" + text + "'.", e);
        }
    }

    private static <T> T one(String setting, List<T> given, T otherwise) {
        if (given.size() > 1) {
            throw new IllegalArgumentException("A namespace has one " + setting + ", but was given " + given + ".");
        }
        return given.isEmpty() ? otherwise : given.get(0);
    }
}
