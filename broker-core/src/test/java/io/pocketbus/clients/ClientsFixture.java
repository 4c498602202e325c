package io.pocketbus.clients;

import static org.awaitility.Awaitility.await;

import io.pocketbus.ErrorContext;
import io.pocketbus.MessageContext;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A namespace on virtual time with a plain queue, {@code orders}, and one with sessions, {@code steps}. */
@Timeout(30)
abstract class ClientsFixture {
    static final Duration SECOND = Duration.ofSeconds(1);
    static final Duration MINUTE = Duration.ofMinutes(1);
    static final Duration HOUR = Duration.ofHours(1);

    final VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-01T00:00:00Z"));
    final Pocketbus bus = Pocketbus.builder().time(time).build();
    final ServiceBusClient client = bus.client();
    final List<String> handled = Collections.synchronizedList(new ArrayList<>());
    final List<ErrorContext> errors = new CopyOnWriteArrayList<>();

    @BeforeEach
    void createQueues() {
        bus.admin().createQueue("orders");
        bus.admin()
                .createQueue(
                        "steps", QueueOptions.builder().requiresSession(true).build());
    }

    @AfterEach
    void closeNamespace() {
        bus.close();
    }

    void send(String... bodies) {
        sendTo("orders", null, bodies);
    }

    void sendInSession(String sessionId, String... bodies) {
        sendTo("steps", sessionId, bodies);
    }

    void sendTo(String queue, String sessionId, String... bodies) {
        try (ServiceBusClient own = bus.client()) {
            own.getQueueSender(queue)
                    .sendMessages(Arrays.stream(bodies)
                            .map(body -> ServiceBusMessage.builder()
                                    .body(body)
                                    .sessionId(sessionId)
                                    .build())
                            .toList());
        }
    }

    ServiceBusReceiver receiver(ReceiverOptions.Builder options) {
        return client.getQueueReceiver("orders", options.build());
    }

    ServiceBusReceiver receiver() {
        return client.getQueueReceiver("orders");
    }

    /** Takes whatever of {@code orders} is available, through a client of its own. */
    List<ServiceBusReceivedMessage> poll() {
        return bus.client().getQueueReceiver("orders").receiveMessages(1000, Duration.ZERO);
    }

    long remaining(String queue) {
        return bus.admin().getQueueRuntimeProperties(queue).activeMessageCount();
    }

    /** Returns once the processors have done all that they can. */
    void letProcessorsWork() {
        time.advance(Duration.ZERO);
    }

    void record(MessageContext context) {
        handled.add(context.message().bodyAsString());
    }

    static ServiceBusReceivedMessage next(ServiceBusReceiver receiver) {
        return receiver.receiveMessages(1, Duration.ZERO).get(0);
    }

    static List<String> bodies(List<ServiceBusReceivedMessage> messages) {
        return messages.stream().map(ServiceBusReceivedMessage::bodyAsString).toList();
    }

    static String[] numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).toArray(String[]::new);
    }

    static void eventually(BooleanSupplier condition) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .until(condition::getAsBoolean);
    }

    /** A call that runs on a thread of its own. */
    record Blocked<T>(Thread thread, CompletableFuture<T> result) {}

    /** Starts the call on another thread, and returns once it is waiting. */
    static <T> Blocked<T> block(Supplier<T> call) {
        CompletableFuture<T> result = new CompletableFuture<>();
        Thread thread = new Thread(() -> {
            try {
                result.complete(call.get());
            } catch (RuntimeException e) {
                result.completeExceptionally(e);
            }
        });
        thread.start();
        eventually(() -> thread.getState() == Thread.State.TIMED_WAITING || thread.getState() == Thread.State.WAITING);
        return new Blocked<>(thread, result);
    }
}
