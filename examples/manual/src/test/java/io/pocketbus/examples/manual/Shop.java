package io.pocketbus.examples.manual;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;
import java.time.Duration;

/** Places an order, or with the argument "ship", ships all that are waiting. */
public class Shop {
    public static void main(String[] args) {
        Path directory = Path.of(System.getProperty("data", "shop-data"));
        try (Pocketbus bus = Pocketbus.builder().storage(directory).build();
                ServiceBusClient client = bus.client()) {
            bus.admin().createQueueIfAbsent("orders");
            if (args.length > 0 && args[0].equals("ship")) {
                var options = ProcessorOptions.builder().onMessage(context -> {
                    System.out.println("Shipped " + context.message().bodyAsString());
                });
                client.getQueueProcessor("orders", options.build()).start();
                bus.drain(Duration.ofSeconds(30));
            } else {
                client.getQueueSender("orders").sendMessage(ServiceBusMessage.of("one lamp"));
            }
            System.out.println("Waiting: " + bus.figures("orders").available());
        }
    }
}
