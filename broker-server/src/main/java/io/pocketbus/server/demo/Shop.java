package io.pocketbus.server.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSession;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.slf4j.LoggerFactory;

/** A small shop whose services send and receive a few messages a second, and make the usual mistakes. */
public final class Shop implements AutoCloseable {
    /** How long the shop has already been open when the server starts. */
    public static final Duration HEAD_START = Duration.ofMinutes(3);

    private static final Duration STEP = Duration.ofMillis(400);
    private static final int STEPS_FOR_EACH_PARCEL = 15;

    private final Random random = new Random(7);
    private final ServiceBusClient client;
    private final List<Runnable> services = new ArrayList<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor();

    private Shop(Pocketbus bus, VirtualTime time) {
        client = bus.client();
        services.add(new ShopSenders(client, random, time.clock())::sendSomething);
        addWorker(() -> client.getQueueReceiver("payments"), 2, Shop::charge);
        addWorker(() -> client.getQueueReceiver("reminders"), 3, ServiceBusReceiver::completeMessage);
        // Too slow for the prices' time to live.
        addWorker(() -> client.getQueueReceiver("price-updates"), 20, ServiceBusReceiver::completeMessage);
        addWorker(() -> client.getSubscriptionReceiver("orders", "customs"), 4, ServiceBusReceiver::completeMessage);
        addWorker(() -> client.getSubscriptionReceiver("orders", "fraud-review"), 12, this::review);
        for (String channel : List.of("email", "sms")) {
            addWorker(
                    () -> client.getSubscriptionReceiver("notifications", channel),
                    2,
                    ServiceBusReceiver::completeMessage);
        }
        for (String depot : ShopSenders.DEPOTS) {
            ReceiverOptions session = ReceiverOptions.builder().sessionId(depot).build();
            addWorker(() -> client.getQueueReceiver("shipments", session), STEPS_FOR_EACH_PARCEL, Shop::ship);
        }
    }

    /** Creates the shop's entities, moves the time through the {@link #HEAD_START}, and goes on in real time. */
    public static Shop open(Pocketbus bus, VirtualTime time) {
        new ShopEntities(bus.admin()).create();
        Shop shop = new Shop(bus, time);
        for (long step = HEAD_START.dividedBy(STEP); step > 0; step--) {
            shop.step();
            time.advance(STEP);
        }
        var unused = shop.thread.scheduleWithFixedDelay(shop::step, 0, STEP.toMillis(), TimeUnit.MILLISECONDS);
        return shop;
    }

    @Override
    public void close() {
        thread.shutdown();
        client.close();
    }

    private void addWorker(
            Supplier<ServiceBusReceiver> open,
            int steps,
            BiConsumer<ServiceBusReceiver, ServiceBusReceivedMessage> settle) {
        services.add(new ShopWorker(open, steps, settle)::step);
    }

    private void step() {
        for (Runnable service : services) {
            try {
                service.run();
            } catch (ServiceBusException failure) {
                // Whoever explores may delete entities, plan faults and move time. The service tries again later.
                LoggerFactory.getLogger(Shop.class).debug("A service of the demo failed.", failure);
            }
        }
    }

    /** A dead letter that is resubmitted with a lower total is charged. */
    private static void charge(ServiceBusReceiver receiver, ServiceBusReceivedMessage payment) {
        int total = payment.applicationProperties().get("total") instanceof Number number ? number.intValue() : 0;
        if (total > 410) {
            receiver.deadLetterMessage(
                    payment, "CardDeclined", "The total of " + total + " EUR is over the card's limit.");
        } else if (total % 23 == 1 || (total % 7 == 1 && payment.deliveryCount() == 0)) {
            receiver.abandonMessage(payment);
        } else {
            receiver.completeMessage(payment);
        }
    }

    private void review(ServiceBusReceiver receiver, ServiceBusReceivedMessage order) {
        switch (random.nextInt(6)) {
            case 0 -> receiver.deadLetterMessage(order, "AddressMismatch", "The card is from another country.");
            case 1 -> receiver.deferMessage(order);
            default -> receiver.completeMessage(order);
        }
    }

    private static void ship(ServiceBusReceiver receiver, ServiceBusReceivedMessage parcel) {
        ServiceBusSession depot = Objects.requireNonNull(receiver.session());
        depot.renewLock();
        depot.setState(("{\"lastParcel\":" + parcel.sequenceNumber() + "}").getBytes(UTF_8));
        receiver.completeMessage(parcel);
    }
}
