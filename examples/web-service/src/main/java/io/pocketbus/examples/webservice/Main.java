package io.pocketbus.examples.webservice;

import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** Runs the service on an embedded broker or, given a connection string, on that namespace's queue {@code orders}. */
public final class Main {
    private Main() {}

    /** Takes an optional connection string, and the system properties {@code port}, {@code data} and {@code shipMillis}. */
    public static void main(String[] args) {
        int port = Integer.getInteger("port", 8080);
        Path data = Path.of(System.getProperty("data", "data"));
        try {
            Warehouse warehouse =
                    new Warehouse(data.resolve("shipped"), Duration.ofMillis(Long.getLong("shipMillis", 2000)));
            Pocketbus bus = args.length > 0 ? null : openBroker(data.resolve("broker"));
            WebService service = WebService.start(
                    bus == null ? args[0] : bus.connectionString(), port, warehouse, warehouse::shipped);
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                service.close();
                if (bus != null) {
                    bus.close();
                }
            }));
            System.out.println("Try: curl -d 'two books' " + service.address());
        } catch (IOException e) {
            System.err.println("Cannot use port " + port + " and " + data + ": " + e
                    + ". Choose others with -Dport=N and -Ddata=DIR.");
            System.exit(1);
        } catch (StorageException | IllegalArgumentException e) {
            System.err.println(e.getMessage());
            System.exit(2);
        }
    }

    /** Opens the namespace with whatever the last run left in it. Nothing else here knows which kind it talks to. */
    static Pocketbus openBroker(Path directory) {
        Pocketbus bus = Pocketbus.builder().storage(directory).build();
        bus.admin()
                .createQueueIfAbsent(
                        Orders.QUEUE,
                        QueueOptions.builder().maxDeliveryCount(20).build());
        return bus;
    }
}
