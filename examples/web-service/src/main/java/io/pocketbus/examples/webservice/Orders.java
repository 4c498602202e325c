package io.pocketbus.examples.webservice;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.Retry;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusSender;
import java.time.Duration;

/** Both ends of the queue of orders: taking one, and shipping them in the background. */
final class Orders implements AutoCloseable {
    static final String QUEUE = "orders";

    private final ServiceBusClient client;
    private final ServiceBusSender sender;
    private final ServiceBusProcessor processor;

    /** The slow part. After a failure or a crash it is called again for the same order, so it must not mind that. */
    interface Shipping {
        void ship(String id, String order) throws Exception;
    }

    Orders(String connectionString, Shipping shipping) {
        client = ServiceBusClient.fromConnectionString(connectionString);
        sender = client.getQueueSender(QUEUE);
        Retry retry = Retry.exponential(Duration.ofSeconds(1), Duration.ofMinutes(1))
                .withDeadLetterOn(IllegalArgumentException.class);
        ProcessorOptions options = ProcessorOptions.builder()
                .maxConcurrentCalls(4)
                .retry(retry)
                .onMessage(context -> {
                    var order = context.message();
                    shipping.ship(order.messageId(), order.bodyAsString());
                })
                .build();
        processor = client.getQueueProcessor(QUEUE, options);
    }

    void start() {
        processor.start();
    }

    /** Queues an order and returns its id. Once this has returned, the order survives a crash. */
    String take(byte[] order) {
        ServiceBusMessage message = ServiceBusMessage.of(order);
        sender.sendMessage(message);
        return message.messageId();
    }

    /** Begins no more orders, and gives those that are being shipped a while to finish. The others stay queued. */
    @Override
    public void close() {
        client.close(Duration.ofSeconds(20));
    }
}
