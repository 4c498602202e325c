package io.pocketbus.examples.demo;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Two workers share a queue. One crashes, one order cannot be read, and another waits too long. */
final class CompetingWorkers {
    private static final String QUEUE = "orders";
    private static final Duration LOCK = Duration.ofSeconds(30);

    private final ServiceBusAdministrationClient admin;
    private final ServiceBusClient client;
    private final VirtualTime time;
    private final Narrator narrator;

    CompetingWorkers(Pocketbus bus, VirtualTime time, Narrator narrator) {
        this.admin = bus.admin();
        this.client = bus.client();
        this.time = time;
        this.narrator = narrator;
    }

    void play() {
        narrator.scene("1. A queue gives each order to one worker, and loses none");
        admin.createQueue(
                QUEUE,
                QueueOptions.builder()
                        .lockDuration(LOCK)
                        .maxDeliveryCount(3)
                        .deadLetteringOnMessageExpiration(true)
                        .build());
        try (ServiceBusReceiver worker = client.getQueueReceiver(QUEUE)) {
            surviveACrash(worker);
            giveUpOnPoison(worker);
            missADeadline(worker);
        }
        readDeadLetters();
    }

    private void surviveACrash(ServiceBusReceiver worker) {
        send(order("order-1", "2 teapots").build());
        send(order("order-2", "6 cups").build());
        try (ServiceBusReceiver doomed = client.getQueueReceiver(QUEUE)) {
            ServiceBusReceivedMessage order =
                    doomed.receiveMessages(1, Duration.ZERO).get(0);
            narrator.say(
                    "worker A",
                    "takes " + order.messageId() + ", locked until "
                            + Narrator.clock(Objects.requireNonNull(order.lockedUntil())) + ", and crashes");
        }
        work(worker);
        time.advance(LOCK);
        work(worker);
    }

    private void giveUpOnPoison(ServiceBusReceiver worker) {
        send(order("order-3", "?? saucers").build());
        work(worker);
    }

    private void missADeadline(ServiceBusReceiver worker) {
        send(order("order-4", "1 hot scone").timeToLive(Duration.ofMinutes(5)).build());
        Instant expiry = Objects.requireNonNull(worker.peekMessages(1).get(0).expiresAt());
        narrator.say("worker B", "sees that it expires at " + Narrator.clock(expiry) + ", and goes for a break");
        time.advance(Duration.ofMinutes(10));
        work(worker);
    }

    /** Handles orders until none is available. */
    private void work(ServiceBusReceiver worker) {
        while (true) {
            List<ServiceBusReceivedMessage> orders = worker.receiveMessages(1, Duration.ZERO);
            if (orders.isEmpty()) {
                break;
            }
            ServiceBusReceivedMessage order = orders.get(0);
            String delivery = order.messageId() + " (delivery " + (order.deliveryCount() + 1) + ")";
            if (Character.isDigit(order.bodyAsString().charAt(0))) {
                worker.completeMessage(order);
                narrator.say("worker B", "completes " + delivery);
            } else {
                worker.abandonMessage(order);
                narrator.say("worker B", "cannot read " + delivery + " and abandons it");
            }
        }
        QueueRuntimeProperties queue = admin.getQueueRuntimeProperties(QUEUE);
        narrator.say(
                "worker B",
                "finds nothing to take; the queue has " + queue.activeMessageCount() + " active, "
                        + queue.deadLetterMessageCount() + " dead-lettered");
    }

    private void readDeadLetters() {
        ReceiverOptions deadLetters = ReceiverOptions.builder()
                .subQueue(ServiceBusSubQueue.DEAD_LETTER)
                .build();
        try (ServiceBusReceiver support = client.getQueueReceiver(QUEUE, deadLetters)) {
            for (ServiceBusReceivedMessage order : support.receiveMessages(10, Duration.ZERO)) {
                narrator.say(
                        "support",
                        "finds " + order.messageId() + " in the dead-letter queue: " + order.deadLetterReason());
                support.completeMessage(order);
            }
        }
    }

    private void send(ServiceBusMessage order) {
        try (ServiceBusSender sender = client.getQueueSender(QUEUE)) {
            sender.sendMessage(order);
        }
        narrator.say("shop", "sends " + order.messageId() + ": " + order.bodyAsString());
    }

    private static ServiceBusMessage.Builder order(String id, String items) {
        return ServiceBusMessage.builder().messageId(id).body(items);
    }
}
