package io.pocketbus.bench.scale;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongConsumer;

/** A namespace with one queue, on virtual time, so that a million deadlines can pass at once. */
final class Fixture {
    static final String QUEUE = "orders";

    /** How many operations a step makes between two readings of the clock. */
    static final int STEP = 100;

    final VirtualTime time = VirtualTime.startingAt(Instant.now());
    final Pocketbus bus = Resources.closeAfterRow(Pocketbus.builder().time(time).build());
    final ServiceBusClient client = bus.client();
    final ServiceBusSender sender;
    private long sent;

    Fixture() {
        this(QueueOptions.builder());
    }

    Fixture(QueueOptions.Builder options) {
        bus.admin().createQueue(QUEUE, options.build());
        sender = client.getQueueSender(QUEUE);
    }

    ServiceBusReceiver receiver() {
        return client.getQueueReceiver(QUEUE);
    }

    QueueRuntimeProperties counts() {
        return bus.admin().getQueueRuntimeProperties(QUEUE);
    }

    /** Sends the next orders; the first ever is number 0. */
    void send(int count) {
        for (int i = 0; i < count; i++) {
            sender.sendMessage(PocketbusBroker.order(sent++).build());
        }
    }

    void receiveUntilAllHaveExpired(ServiceBusReceiver receiver) {
        while (counts().totalMessageCount() > 0) {
            Tally.expect(0, receiver.receiveMessages(1, Duration.ZERO).size(), "the number of messages left alive");
        }
    }

    static ServiceBusReceivedMessage next(ServiceBusReceiver receiver) {
        return only(receiver.receiveMessages(1, Duration.ZERO));
    }

    static ServiceBusReceivedMessage only(List<ServiceBusReceivedMessage> messages) {
        Tally.expect(1, messages.size(), "the number of messages received");
        return messages.get(0);
    }

    static void settle(ServiceBusReceiver receiver, ServiceBusReceivedMessage message, LongConsumer check) {
        check.accept(PocketbusBroker.numberOf(message));
        receiver.completeMessage(message);
    }
}
