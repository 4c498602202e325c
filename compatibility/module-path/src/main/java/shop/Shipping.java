package shop;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;

/** Turns each order into a shipment. */
final class Shipping {
    private Shipping() {}

    static void start(ServiceBusClient client) {
        var shipments = client.getQueueSender("shipments");
        ProcessorOptions options = ProcessorOptions.builder()
                .onMessage(context -> shipments.sendMessage(
                        ServiceBusMessage.of(context.message().bodyAsString())))
                .onError(context -> {})
                .build();
        client.getQueueProcessor("orders", options).start();
    }
}
