package io.pocketbus.server.demo;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSender;
import java.time.Clock;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** What the shop sends: mostly orders, and now and then something that goes wrong. */
final class ShopSenders {
    static final List<String> DEPOTS = List.of("depot-lisbon", "depot-oslo", "depot-vienna");

    private static final List<String> REGIONS = List.of("eu", "eu", "us", "apac");
    private static final List<String> GOODS = List.of("kettle", "desk-lamp", "rucksack", "headphones", "teapot");
    /** No subscription takes push notifications. */
    private static final List<String> CHANNELS = List.of("email", "email", "email", "sms", "sms", "push");

    private final ServiceBusClient client;
    private final Random random;
    private final Clock clock;
    private int order;

    ShopSenders(ServiceBusClient client, Random random, Clock clock) {
        this.client = client;
        this.random = random;
        this.clock = clock;
        // Numbers from the clock, so that a restarted shop with stored ids does not repeat them.
        order = 10_000 + (int) (clock.instant().getEpochSecond() % 80_000);
    }

    void sendSomething() {
        switch (random.nextInt(16)) {
            case 0, 1, 2, 3, 4 -> placeOrder();
            case 5, 6, 7 -> notifyCustomer();
            case 8, 9 ->
                send(
                        "shipments",
                        json("ParcelPacked", "{\"order\":%d,\"weightKg\":%d}", order, 1 + random.nextInt(9))
                                .sessionId(any(DEPOTS)));
            case 10 ->
                send(
                        "price-updates",
                        json("PriceChanged", "{\"sku\":\"%s\",\"price\":%d}", any(GOODS), 20 + random.nextInt(80)));
            case 11 ->
                send(
                        "reminders",
                        json("CartAbandoned", "{\"cart\":%d}", random.nextInt(9000))
                                .scheduledEnqueueTime(clock.instant().plusSeconds(30L + random.nextInt(600))));
            case 12 -> retryPayment();
            default -> {}
        }
    }

    private void placeOrder() {
        order++;
        int total = 15 + random.nextInt(420);
        String region = any(REGIONS);
        send(
                "orders",
                json(
                                "OrderPlaced",
                                "{\"order\":%d,\"total\":%d,\"currency\":\"EUR\",\"items\":[{\"sku\":\"%s\",\"quantity\":%d}]}",
                                order,
                                total,
                                any(GOODS),
                                1 + random.nextInt(3))
                        .messageId("order-" + order)
                        .correlationId("checkout-" + Integer.toHexString(random.nextInt()))
                        .applicationProperty("region", region)
                        .applicationProperty("total", total)
                        .applicationProperty("newCustomer", random.nextBoolean()));
    }

    private void notifyCustomer() {
        String channel = any(CHANNELS);
        send(
                "notifications",
                json("OrderConfirmed", "{\"order\":%d,\"channel\":\"%s\"}", order, channel)
                        .applicationProperty("channel", channel));
    }

    /** It has the id of an order that the queue has seen, so it is dropped. */
    private void retryPayment() {
        if (random.nextBoolean()) {
            send("payments", json("PaymentRetried", "{\"order\":%d}", order).messageId("order-" + order));
        }
    }

    private void send(String entity, ServiceBusMessage.Builder message) {
        try (ServiceBusSender sender = client.getQueueSender(entity)) {
            sender.sendMessage(message.build());
        }
    }

    @SuppressWarnings("AnnotateFormatMethod") // The project has no dependency on Error Prone's annotations.
    private static ServiceBusMessage.Builder json(String subject, String format, Object... values) {
        return ServiceBusMessage.builder()
                .subject(subject)
                .contentType("application/json")
                .body(String.format(Locale.ROOT, format, values));
    }

    private String any(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
