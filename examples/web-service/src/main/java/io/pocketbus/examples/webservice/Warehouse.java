package io.pocketbus.examples.webservice;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Stands in for a slow partner with a database. It keeps one file for each order, so shipping twice does no harm. */
final class Warehouse implements Orders.Shipping {
    private final Path shipped;
    private final Duration delay;

    Warehouse(Path directory, Duration delay) throws IOException {
        this.shipped = Files.createDirectories(directory);
        this.delay = delay;
    }

    @Override
    public void ship(String id, String order) throws IOException, InterruptedException {
        if (order.isBlank() || !id.matches("[0-9a-f-]+")) {
            throw new IllegalArgumentException("An order needs some text, and a UUID as its id.");
        }
        Thread.sleep(delay.toMillis());
        Files.writeString(shipped.resolve(id), order);
    }

    /** Returns the ids of the orders that have been shipped. */
    List<String> shipped() throws IOException {
        try (Stream<Path> files = Files.list(shipped)) {
            return files.map(file -> file.getFileName().toString()).sorted().toList();
        }
    }
}
