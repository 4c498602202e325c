package io.pocketbus.server.demo;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A consumer that works on one message at a time, and keeps it locked for a while, as a real one does. */
final class ShopWorker {
    private final Supplier<ServiceBusReceiver> open;
    private final int stepsForEachMessage;
    private final BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> settle;
    private @Nullable ServiceBusReceiver receiver;
    private List<ServiceBusReceivedMessage> inHand = List.of();
    private int steps;

    ShopWorker(
            Supplier<ServiceBusReceiver> open,
            int stepsForEachMessage,
            BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> settle) {
        this.open = open;
        this.stepsForEachMessage = stepsForEachMessage;
        this.settle = settle;
    }

    void step() {
        if (steps++ % stepsForEachMessage != 0) {
            return;
        }
        ServiceBusReceiver present = receiver == null ? open.get() : receiver;
        receiver = present;
        try {
            inHand.forEach(message -> settle.accept(present, message));
            inHand = present.receiveMessages(1, Duration.ZERO);
        } catch (ServiceBusException failure) {
            inHand = List.of();
            receiver = null;
            present.close();
            throw failure;
        }
    }
}
