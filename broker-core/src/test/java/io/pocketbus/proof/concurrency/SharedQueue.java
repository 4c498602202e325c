package io.pocketbus.proof.concurrency;

import io.pocketbus.MessageAlreadySettledException;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.MessageNotFoundException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.jetbrains.lincheck.datastructures.Validate;

/**
 * The operations that Lincheck runs against each other, which must behave as on a {@link SequentialQueue}. The queue
 * starts with messages 1 and 2 locked, one message scheduled, and one receive waiting.
 */
@Param(name = "held", gen = IntGen.class, conf = "1:2")
@Param(name = "fresh", gen = IntGen.class, conf = "3:5")
public final class SharedQueue {
    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private final Pocketbus bus =
            Pocketbus.builder().time(VirtualTime.startingAt(START)).trace(false).build();
    private final ServiceBusSender sender;
    private final ServiceBusReceiver receiver;
    private final ServiceBusReceiver closable;
    private final List<ServiceBusReceivedMessage> held;
    private final long scheduled;
    private final CompletableFuture<List<ServiceBusReceivedMessage>> waiting;

    public SharedQueue() {
        bus.admin().createQueue("orders");
        sender = bus.client().getQueueSender("orders");
        receiver = bus.client().getQueueReceiver("orders");
        closable = bus.client().getQueueReceiver("orders");
        send(1);
        send(2);
        held = receiver.receiveMessages(2, Duration.ZERO);
        scheduled = sender.scheduleMessage(message(0), START.plusSeconds(1));
        waiting = receiver.receiveMessagesAsync(1);
    }

    @Operation
    public void send(@Param(name = "fresh") int id) {
        sender.sendMessage(message(id));
    }

    @Operation
    public void sendTwo() {
        sender.sendMessages(List.of(message(6), message(7)));
    }

    @Operation
    public String poll() {
        return describe(receiver.receiveMessages(2, Duration.ZERO));
    }

    @Operation
    public boolean complete(@Param(name = "held") int id) {
        return succeeds(() -> receiver.completeMessage(held.get(id - 1)));
    }

    @Operation
    public boolean abandon(@Param(name = "held") int id) {
        return succeeds(() -> receiver.abandonMessage(held.get(id - 1)));
    }

    /** Cancels the receive or, if it is too late for that, abandons what it got. */
    @Operation
    public void stopWaiting() {
        if (!waiting.cancel(false)) {
            succeeds(() -> receiver.abandonMessage(waiting.join().get(0)));
        }
    }

    @Operation
    public boolean cancelScheduled() {
        return succeeds(() -> sender.cancelScheduledMessage(scheduled));
    }

    @Operation
    public long count() {
        return bus.admin().getQueueRuntimeProperties("orders").totalMessageCount();
    }

    @Operation
    public String pollUnlessClosed() {
        try {
            return describe(closable.receiveMessages(1, Duration.ZERO));
        } catch (IllegalStateException e) {
            return "closed";
        }
    }

    @Operation
    public void close() {
        closable.close();
    }

    /** Ends the namespace's threads after each run. */
    @Validate
    public void closeNamespace() {
        bus.close();
    }

    private static boolean succeeds(Runnable call) {
        try {
            call.run();
            return true;
        } catch (MessageAlreadySettledException | MessageLockLostException | MessageNotFoundException e) {
            return false;
        }
    }

    private static ServiceBusMessage message(int id) {
        return ServiceBusMessage.builder().messageId(Integer.toString(id)).build();
    }

    private static String describe(List<ServiceBusReceivedMessage> messages) {
        return messages.stream()
                .map(ServiceBusReceivedMessage::messageId)
                .toList()
                .toString();
    }
}
