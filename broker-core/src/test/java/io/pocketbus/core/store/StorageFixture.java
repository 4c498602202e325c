package io.pocketbus.core.store;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A namespace on a simulated disk and virtual time, which a test can crash and reopen. */
@Timeout(60)
abstract class StorageFixture {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    VirtualTime time = VirtualTime.startingAt(START);
    SimulatedDisk disk = new SimulatedDisk();
    Tuning tuning = Tuning.DEFAULT;
    Pocketbus bus;

    private final Random random = new Random(1);
    private final List<Pocketbus> opened = new ArrayList<>();

    @AfterEach
    void closeNamespaces() {
        opened.forEach(Pocketbus::close);
    }

    Pocketbus.Builder builder() {
        return StorageAccess.on(disk, tuning).time(time);
    }

    Pocketbus open() {
        return open(builder());
    }

    Pocketbus open(Pocketbus.Builder builder) {
        bus = builder.build();
        opened.add(bus);
        return bus;
    }

    void cutPower() {
        cutPowerFor(Duration.ZERO);
    }

    /** Reopens on a clock of its own, as a new process would. */
    void cutPowerFor(Duration outage) {
        disk = disk.afterPowerCut(random);
        time = VirtualTime.startingAt(time.now().plus(outage));
        open();
    }

    void send(String entity, String... bodies) {
        bus.client()
                .getQueueSender(entity)
                .sendMessages(Stream.of(bodies).map(ServiceBusMessage::of).toList());
    }

    ServiceBusReceiver receiver(String path) {
        return bus.client().getQueueReceiver(path);
    }

    static ServiceBusReceivedMessage next(ServiceBusReceiver receiver) {
        return receiver.receiveMessages(1, Duration.ZERO).get(0);
    }

    List<String> bodies(String path) {
        return bus.inspect(path).stream()
                .map(held -> held.message().bodyAsString())
                .toList();
    }
}
