package io.pocketbus.proof.concurrency;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionOptions;
import java.time.Duration;
import java.util.List;

/** The soak's entities. Of each pair, one dead-letters what expires and the other drops it. */
public enum Source {
    QUEUE("plain", false, false, false),
    SESSION_QUEUE("sessions", false, true, true),
    SUBSCRIPTION("plain", true, false, true),
    SESSION_SUBSCRIPTION("sessions", true, true, false);

    /** What is sent to. The subscription stands for its topic. */
    public static final List<Source> TARGETS = List.of(QUEUE, SESSION_QUEUE, SUBSCRIPTION);

    static final String TOPIC = "events";
    /** The queue through which the audit learns that it has heard every event. */
    static final String MARKERS = "markers";

    final String entityName;
    final boolean isSubscription;
    public final boolean hasSessions;
    final boolean keepsExpired;

    Source(String entityName, boolean isSubscription, boolean hasSessions, boolean keepsExpired) {
        this.entityName = entityName;
        this.isSubscription = isSubscription;
        this.hasSessions = hasSessions;
        this.keepsExpired = keepsExpired;
    }

    public static void createAll(ServiceBusAdministrationClient admin) {
        Duration lock = Duration.ofMillis(50);
        admin.createQueue(MARKERS);
        admin.createTopic(TOPIC);
        for (Source source : values()) {
            if (source.isSubscription) {
                admin.createSubscription(TOPIC, source.entityName, source.subscriptionOptions(lock, 3));
            } else {
                admin.createQueue(source.entityName, source.queueOptions(lock, 3));
            }
        }
    }

    /** A message carries its number as its subject, which every protocol lets a sender choose. */
    static int numberOf(ServiceBusMessage message) {
        return Integer.parseInt(message.subject());
    }

    /** Returns the queue or topic to send to. */
    public String address() {
        return isSubscription ? TOPIC : entityName;
    }

    /** Returns where the messages arrive that are sent to the {@link #address}. */
    List<Source> reached() {
        return isSubscription ? List.of(SUBSCRIPTION, SESSION_SUBSCRIPTION) : List.of(this);
    }

    public String path() {
        return isSubscription ? TOPIC + "/Subscriptions/" + entityName : entityName;
    }

    public String deadLetterPath() {
        return path() + "/$DeadLetterQueue";
    }

    public void update(ServiceBusAdministrationClient admin, Duration lock, int deliveries) {
        if (isSubscription) {
            admin.updateSubscription(TOPIC, entityName, subscriptionOptions(lock, deliveries));
        } else {
            admin.updateQueue(entityName, queueOptions(lock, deliveries));
        }
    }

    ServiceBusReceiver receiver(ServiceBusClient client, ReceiverOptions options) {
        return isSubscription
                ? client.getSubscriptionReceiver(TOPIC, entityName, options)
                : client.getQueueReceiver(entityName, options);
    }

    ServiceBusProcessor processor(ServiceBusClient client, ProcessorOptions options) {
        return isSubscription
                ? client.getSubscriptionProcessor(TOPIC, entityName, options)
                : client.getQueueProcessor(entityName, options);
    }

    ServiceBusProcessor processor(ServiceBusClient client, SessionProcessorOptions options) {
        return isSubscription
                ? client.getSubscriptionSessionProcessor(TOPIC, entityName, options)
                : client.getQueueSessionProcessor(entityName, options);
    }

    private QueueOptions queueOptions(Duration lock, int deliveries) {
        return QueueOptions.builder()
                .requiresSession(hasSessions)
                .deadLetteringOnMessageExpiration(keepsExpired)
                .lockDuration(lock)
                .maxDeliveryCount(deliveries)
                .build();
    }

    private SubscriptionOptions subscriptionOptions(Duration lock, int deliveries) {
        return SubscriptionOptions.builder()
                .requiresSession(hasSessions)
                .deadLetteringOnMessageExpiration(keepsExpired)
                .lockDuration(lock)
                .maxDeliveryCount(deliveries)
                .build();
    }
}
