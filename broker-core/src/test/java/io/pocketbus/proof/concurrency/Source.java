package io.pocketbus.proof.concurrency;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.SessionProcessorOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionOptions;
import java.time.Duration;

/** The soak's entities. Of each pair, one dead-letters what expires and the other drops it. */
enum Source {
    QUEUE("plain", false, false, false),
    SESSION_QUEUE("sessions", false, true, true),
    SUBSCRIPTION("plain", true, false, true),
    SESSION_SUBSCRIPTION("sessions", true, true, false);

    static final String TOPIC = "events";

    final String entityName;
    final boolean isSubscription;
    final boolean hasSessions;
    private final boolean keepsExpired;

    Source(String entityName, boolean isSubscription, boolean hasSessions, boolean keepsExpired) {
        this.entityName = entityName;
        this.isSubscription = isSubscription;
        this.hasSessions = hasSessions;
        this.keepsExpired = keepsExpired;
    }

    static void createAll(ServiceBusAdministrationClient admin) {
        Duration lock = Duration.ofMillis(50);
        admin.createTopic(TOPIC);
        for (Source source : values()) {
            if (source.isSubscription) {
                admin.createSubscription(TOPIC, source.entityName, source.subscriptionOptions(lock, 3));
            } else {
                admin.createQueue(source.entityName, source.queueOptions(lock, 3));
            }
        }
    }

    String path() {
        return isSubscription ? TOPIC + "/Subscriptions/" + entityName : entityName;
    }

    String deadLetterPath() {
        return path() + "/$DeadLetterQueue";
    }

    void update(ServiceBusAdministrationClient admin, Duration lock, int deliveries) {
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
