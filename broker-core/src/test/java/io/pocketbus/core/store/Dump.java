package io.pocketbus.core.store;

import static java.util.stream.Collectors.joining;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.HeldMessage;
import io.pocketbus.core.Pocketbus;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a namespace shows of its entities and messages, as lines that can be compared. */
public final class Dump {
    private Dump() {}

    public static List<String> of(Pocketbus bus) {
        List<String> lines = new ArrayList<>();
        ServiceBusAdministrationClient admin = bus.admin();
        for (var queue : admin.listQueues()) {
            lines.add(queue + " " + admin.getQueueRuntimeProperties(queue.name()));
            addSubQueues(bus, queue.name(), lines);
        }
        for (var topic : admin.listTopics()) {
            lines.add(topic + " " + admin.getTopicRuntimeProperties(topic.name()));
            addMessages(bus, topic.name(), lines);
            for (var subscription : admin.listSubscriptions(topic.name())) {
                lines.add(
                        subscription + " " + admin.getSubscriptionRuntimeProperties(topic.name(), subscription.name()));
                admin.listRules(topic.name(), subscription.name()).forEach(rule -> lines.add(rule.toString()));
                addSubQueues(bus, topic.name() + "/Subscriptions/" + subscription.name(), lines);
            }
        }
        return lines;
    }

    public static boolean holdsExpiredMessages(Pocketbus bus, Instant now) {
        List<String> paths = new ArrayList<>();
        bus.admin().listQueues().forEach(queue -> paths.add(queue.name()));
        for (var topic : bus.admin().listTopics()) {
            bus.admin()
                    .listSubscriptions(topic.name())
                    .forEach(each -> paths.add(topic.name() + "/Subscriptions/" + each.name()));
        }
        return paths.stream()
                .flatMap(path -> bus.inspect(path).stream())
                .anyMatch(held -> !held.expiresAt().isAfter(now));
    }

    /** Describes every part of a message, with the types of its values. */
    public static String of(ServiceBusMessage message) {
        var amqp = message.amqp();
        Object body = switch (message.bodyType()) {
            case DATA -> message.sizeInBytes() > 10_000 ? "large" : message.bodyAsDataSections();
            case SEQUENCE -> message.bodyAsSequences();
            case VALUE -> message.bodyAsValue();
        };
        return "sizeInBytes=" + message.sizeInBytes() + " "
                + text(Arrays.asList(
                        message.bodyType(),
                        body,
                        message.messageId(),
                        message.correlationId(),
                        message.subject(),
                        message.contentType(),
                        message.to(),
                        message.replyTo(),
                        message.replyToSessionId(),
                        message.sessionId(),
                        message.partitionKey(),
                        message.timeToLive(),
                        message.scheduledEnqueueTime(),
                        message.applicationProperties(),
                        amqp.durable(),
                        amqp.priority(),
                        amqp.typedMessageId(),
                        amqp.typedCorrelationId(),
                        amqp.userId(),
                        amqp.contentEncoding(),
                        amqp.creationTime(),
                        amqp.groupSequence(),
                        amqp.annotations(),
                        amqp.deliveryAnnotations(),
                        amqp.footer()));
    }

    private static void addSubQueues(Pocketbus bus, String entity, List<String> lines) {
        for (String suffix : List.of("", "/$DeadLetterQueue", "/$Transfer/$DeadLetterQueue")) {
            addMessages(bus, entity + suffix, lines);
        }
    }

    private static void addMessages(Pocketbus bus, String path, List<String> lines) {
        for (HeldMessage held : bus.inspect(path)) {
            lines.add(path + " "
                    + Arrays.asList(
                            held.sequenceNumber(),
                            held.state(),
                            held.deliveryCount(),
                            held.enqueuedTime(),
                            held.expiresAt(),
                            held.lockedUntil())
                    + " " + of(held.message()));
        }
    }

    private static String text(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(Dump::text).toList().toString();
        } else if (value instanceof Map<?, ?> map) {
            Map<String, String> texts = new TreeMap<>();
            map.forEach((key, item) -> texts.put(text(key), text(item)));
            return texts.toString();
        } else if (value instanceof byte[] bytes) {
            return Arrays.toString(bytes);
        }
        if (value instanceof String || value instanceof Character) {
            // Escaped, since half of a surrogate pair would cut a test report short.
            return value.getClass().getSimpleName() + " "
                    + value.toString()
                            .chars()
                            .mapToObj(c -> c < 127 ? Character.toString(c) : "\\" + c)
                            .collect(joining());
        }
        return value == null ? "null" : value.getClass().getSimpleName() + " " + value;
    }
}
