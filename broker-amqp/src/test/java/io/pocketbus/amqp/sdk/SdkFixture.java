package io.pocketbus.amqp.sdk;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.azure.core.amqp.AmqpRetryOptions;
import com.azure.core.amqp.exception.AmqpException;
import com.azure.messaging.servicebus.ServiceBusClientBuilder;
import com.azure.messaging.servicebus.ServiceBusClientBuilder.ServiceBusReceiverClientBuilder;
import com.azure.messaging.servicebus.ServiceBusClientBuilder.ServiceBusSessionReceiverClientBuilder;
import com.azure.messaging.servicebus.ServiceBusErrorSource;
import com.azure.messaging.servicebus.ServiceBusException;
import com.azure.messaging.servicebus.ServiceBusFailureReason;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceiverClient;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A namespace on virtual time with the queues "orders" and "chats" (sessions), and the official SDK pointed at it. */
abstract class SdkFixture {
    static final Instant START = Instant.parse("2020-01-01T00:00:00Z");
    static final Duration LOCK = Duration.ofMinutes(1);
    static final Duration PATIENCE = Duration.ofSeconds(20);

    final VirtualTime time = VirtualTime.startingAt(START);
    Pocketbus bus;
    ServiceBusAdministrationClient admin;
    AmqpEndpoint endpoint;
    /** Its clients share one connection. */
    ServiceBusClientBuilder sdk;

    private final Deque<AutoCloseable> toClose = new ArrayDeque<>();

    @BeforeEach
    final void startEndpoint() {
        bus = closing(configure(Pocketbus.builder().time(time)).build());
        admin = bus.admin();
        admin.createQueue("orders");
        admin.createQueue("chats", QueueOptions.builder().requiresSession(true).build());
        endpoint = closing(configure(AmqpEndpoint.builder(bus)).start());
        sdk = newConnection(endpoint.connectionString());
    }

    @AfterEach
    final void closeEverything() throws Exception {
        while (!toClose.isEmpty()) {
            toClose.pop().close();
        }
    }

    Pocketbus.Builder configure(Pocketbus.Builder builder) {
        return builder;
    }

    AmqpEndpoint.Builder configure(AmqpEndpoint.Builder builder) {
        return builder;
    }

    static ServiceBusClientBuilder newConnection(String connectionString) {
        return new ServiceBusClientBuilder()
                .connectionString(connectionString)
                .retryOptions(new AmqpRetryOptions().setMaxRetries(0).setTryTimeout(PATIENCE));
    }

    final <T extends AutoCloseable> T closing(T resource) {
        toClose.push(resource);
        return resource;
    }

    final ServiceBusSenderClient sender(String queue) {
        return closing(sdk.sender().queueName(queue).buildClient());
    }

    final ServiceBusReceiverClientBuilder receiving(String queue) {
        return sdk.receiver().queueName(queue).maxAutoLockRenewDuration(Duration.ZERO);
    }

    final ServiceBusReceiverClient receiver(String queue) {
        return closing(receiving(queue).buildClient());
    }

    final ServiceBusSessionReceiverClientBuilder receivingSessions() {
        return sdk.sessionReceiver().queueName("chats").maxAutoLockRenewDuration(Duration.ZERO);
    }

    final ServiceBusReceiverClient session(String id) {
        return closing(closing(receivingSessions().buildClient()).acceptSession(id));
    }

    /** Sends in process. */
    final void given(String queue, String... bodies) {
        for (String body : bodies) {
            bus.client().getQueueSender(queue).sendMessage(io.pocketbus.ServiceBusMessage.of(body));
        }
    }

    final void givenInSession(String sessionId, String... bodies) {
        for (String body : bodies) {
            bus.client()
                    .getQueueSender("chats")
                    .sendMessage(io.pocketbus.ServiceBusMessage.builder()
                            .body(body)
                            .sessionId(sessionId)
                            .build());
        }
    }

    /** Peeks in process. */
    final List<io.pocketbus.ServiceBusReceivedMessage> stored(String queue) {
        return bus.client().getQueueReceiver(queue).peekMessages(250);
    }

    final List<String> storedBodies(String queue) {
        return stored(queue).stream().map(message -> message.bodyAsString()).toList();
    }

    static List<ServiceBusReceivedMessage> receive(ServiceBusReceiverClient receiver, int count) {
        List<ServiceBusReceivedMessage> messages = new ArrayList<>();
        while (messages.size() < count) {
            // The SDK may return before it has them all.
            var portion = receiver.receiveMessages(count - messages.size(), PATIENCE).stream()
                    .toList();
            assertThat(portion).isNotEmpty();
            messages.addAll(portion);
        }
        return messages;
    }

    static ServiceBusReceivedMessage receive(ServiceBusReceiverClient receiver) {
        return receive(receiver, 1).get(0);
    }

    static List<String> bodies(Iterable<ServiceBusReceivedMessage> messages) {
        List<String> bodies = new ArrayList<>();
        messages.forEach(message -> bodies.add(message.getBody().toString()));
        return bodies;
    }

    /** The SDK wraps some failures in others, so this looks for the first that has a reason. */
    static void assertFails(ServiceBusFailureReason reason, ThrowingCallable call) {
        assertThatThrownBy(call).satisfies(thrown -> {
            Throwable cause = thrown;
            while (!(cause instanceof AmqpException) && cause.getCause() != null) {
                cause = cause.getCause();
            }
            assertThat(cause).isInstanceOf(AmqpException.class);
            assertThat(new ServiceBusException(cause, ServiceBusErrorSource.UNKNOWN).getReason())
                    .as("%s", cause)
                    .isEqualTo(reason);
        });
    }
}
