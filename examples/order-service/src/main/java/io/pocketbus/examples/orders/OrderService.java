package io.pocketbus.examples.orders;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusSender;
import java.lang.System.Logger;
import java.time.Duration;

/** Charges for each order in the queue {@code orders}, and announces it on the topic {@code paid}. */
public final class OrderService implements AutoCloseable {
    private static final Logger LOG = System.getLogger(OrderService.class.getName());

    private final ServiceBusSender paid;
    private final ServiceBusProcessor processor;

    private OrderService(ServiceBusClient client, Payments payments, Duration lockRenewal) {
        paid = client.getTopicSender("paid");
        processor = client.getQueueProcessor(
                "orders",
                ProcessorOptions.builder()
                        .onMessage(context -> handle(context.message().bodyAsJson(Order.class), payments))
                        .onError(context -> LOG.log(Logger.Level.WARNING, "An order failed: " + context.exception()))
                        .maxAutoLockRenewalDuration(lockRenewal)
                        .build());
    }

    /** Starts the service, which renews an order's lock for up to five minutes. */
    public static OrderService start(ServiceBusClient client, Payments payments) {
        return start(client, payments, Duration.ofMinutes(5));
    }

    /** Starts the service, which renews an order's lock for up to the given time. */
    public static OrderService start(ServiceBusClient client, Payments payments, Duration lockRenewal) {
        OrderService service = new OrderService(client, payments, lockRenewal);
        service.processor.start();
        return service;
    }

    @Override
    public void close() {
        processor.close();
        paid.close();
    }

    private void handle(Order order, Payments payments) {
        payments.charge(order);
        paid.sendMessage(order.toMessage());
    }
}
