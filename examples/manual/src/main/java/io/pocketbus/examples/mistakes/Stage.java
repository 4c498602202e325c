package io.pocketbus.examples.mistakes;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.QueueRuntimeProperties;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.io.PrintStream;
import java.time.Instant;

/** A new namespace on virtual time, and somewhere to say what happens in it. */
final class Stage implements AutoCloseable {
    final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-07T09:00:00Z"));
    private final Pocketbus bus = Pocketbus.builder().time(time).build();
    final ServiceBusAdministrationClient admin = bus.admin();
    final ServiceBusClient client = bus.client();
    private final PrintStream out;

    Stage(PrintStream out) {
        this.out = out;
    }

    void say(String line) {
        out.println("  " + line);
    }

    void send(String queue, ServiceBusMessage message) {
        try (ServiceBusSender sender = client.getQueueSender(queue)) {
            sender.sendMessage(message);
        }
    }

    /** Says what a queue holds, and why each dead letter is one. */
    void inspect(String queue) {
        QueueRuntimeProperties counts = admin.getQueueRuntimeProperties(queue);
        say("Queue " + queue + " has " + counts.activeMessageCount() + " active, " + counts.deadLetterMessageCount()
                + " dead-lettered.");
        inspect(queue, ServiceBusSubQueue.DEAD_LETTER);
    }

    void inspect(String queue, ServiceBusSubQueue subQueue) {
        try (ServiceBusReceiver receiver = client.getQueueReceiver(
                queue, ReceiverOptions.builder().subQueue(subQueue).build())) {
            for (ServiceBusReceivedMessage message : receiver.peekMessages(10)) {
                say("Dead letter '" + message.bodyAsString() + "': " + message.deadLetterReason());
            }
        }
    }

    @Override
    public void close() {
        bus.close();
    }
}
