package io.pocketbus.behaviour;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import java.util.function.Consumer;

/** A queue, or a subscription with its topic, so that one test can serve both. Each receiver it gives is new. */
public final class Entity {
    private final ServiceBusAdministrationClient admin;
    private final ServiceBusClient client;
    private final String name;
    private final String subscription;
    private ServiceBusSender sender;

    Entity(ServiceBusAdministrationClient admin, ServiceBusClient client, String name, String subscription) {
        this.admin = admin;
        this.client = client;
        this.name = name;
        this.subscription = subscription;
    }

    /** The runtime counts that queues and subscriptions share. */
    public record Counts(long active, long deadLetter, long transfer, long transferDeadLetter, long total) {}

    /** Returns the name of the queue or topic. */
    public String name() {
        return name;
    }

    /** Returns the name of the subscription, or null for a queue. */
    public String subscription() {
        return subscription;
    }

    /** Returns the same entity, reached through another client. */
    public Entity through(ServiceBusClient other) {
        return new Entity(admin, other, name, subscription);
    }

    public ServiceBusSender sender() {
        if (sender == null) {
            sender = subscription == null ? client.getQueueSender(name) : client.getTopicSender(name);
        }
        return sender;
    }

    /** Sends one message for each body. */
    public void send(String... bodies) {
        for (String body : bodies) {
            sender().sendMessage(ServiceBusMessage.of(body));
        }
    }

    public void send(ServiceBusMessage.Builder message) {
        sender().sendMessage(message.build());
    }

    public ServiceBusReceiver receiver() {
        return receiver(ReceiverOptions.builder());
    }

    public ServiceBusReceiver receiver(ReceiverOptions.Builder options) {
        return subscription == null
                ? client.getQueueReceiver(name, options.build())
                : client.getSubscriptionReceiver(name, subscription, options.build());
    }

    public ServiceBusReceiver deletingReceiver() {
        return receiver(ReceiverOptions.builder().receiveMode(ServiceBusReceiveMode.RECEIVE_AND_DELETE));
    }

    public ServiceBusReceiver sessionReceiver(String sessionId) {
        return receiver(ReceiverOptions.builder().sessionId(sessionId));
    }

    public ServiceBusReceiver deadLetterReceiver() {
        return receiver(ReceiverOptions.builder().subQueue(ServiceBusSubQueue.DEAD_LETTER));
    }

    public ServiceBusReceiver transferDeadLetterReceiver() {
        return receiver(ReceiverOptions.builder().subQueue(ServiceBusSubQueue.TRANSFER_DEAD_LETTER));
    }

    public ReceivableOptions options() {
        return subscription == null
                ? admin.getQueue(name).options()
                : admin.getSubscription(name, subscription).options();
    }

    /** Changes some settings and keeps the rest. */
    public void update(Consumer<ReceivableOptions.Builder<?>> change) {
        if (subscription == null) {
            var options = admin.getQueue(name).options().toBuilder();
            change.accept(options);
            admin.updateQueue(name, options.build());
        } else {
            var options = admin.getSubscription(name, subscription).options().toBuilder();
            change.accept(options);
            admin.updateSubscription(name, subscription, options.build());
        }
    }

    public boolean exists() {
        return subscription == null ? admin.queueExists(name) : admin.subscriptionExists(name, subscription);
    }

    public void delete() {
        if (subscription == null) {
            admin.deleteQueue(name);
        } else {
            admin.deleteSubscription(name, subscription);
        }
    }

    public Counts counts() {
        if (subscription == null) {
            var queue = admin.getQueueRuntimeProperties(name);
            return new Counts(
                    queue.activeMessageCount(),
                    queue.deadLetterMessageCount(),
                    queue.transferMessageCount(),
                    queue.transferDeadLetterMessageCount(),
                    queue.totalMessageCount());
        }
        var copies = admin.getSubscriptionRuntimeProperties(name, subscription);
        return new Counts(
                copies.activeMessageCount(),
                copies.deadLetterMessageCount(),
                copies.transferMessageCount(),
                copies.transferDeadLetterMessageCount(),
                copies.totalMessageCount());
    }
}
