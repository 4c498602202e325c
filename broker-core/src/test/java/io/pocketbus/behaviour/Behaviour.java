package io.pocketbus.behaviour;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.pocketbus.ServiceBusException;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ReceivableOptions;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/**
 * The base of every test in the behaviour suite. A test that takes its entities, its time and its expectations from
 * here runs unchanged on any {@link Backend}.
 */
public abstract class Behaviour extends TimeFixture {
    /** How long to wait for something that should come. */
    protected static final Duration PATIENCE = Duration.ofSeconds(10);

    /** Creates a queue, or a topic with one subscription. */
    protected final Entity create(Kind kind) {
        return create(kind, options -> {});
    }

    protected final Entity create(Kind kind, Consumer<ReceivableOptions.Builder<?>> settings) {
        return kind == Kind.QUEUE
                ? queue("orders", settings::accept)
                : subscription(topic("events"), "audit", settings::accept);
    }

    protected final Entity queue(String base) {
        return queue(base, options -> {});
    }

    protected final Entity queue(String base, Consumer<QueueOptions.Builder> settings) {
        QueueOptions.Builder options = QueueOptions.builder();
        settings.accept(options);
        admin().createQueue(name(base), options.build());
        return entity(name(base), null);
    }

    /** Creates a topic and returns its name. */
    protected final String topic(String base) {
        return topic(base, options -> {});
    }

    protected final String topic(String base, Consumer<TopicOptions.Builder> settings) {
        TopicOptions.Builder options = TopicOptions.builder();
        settings.accept(options);
        admin().createTopic(name(base), options.build());
        return name(base);
    }

    protected final Entity subscription(String topic, String name) {
        return subscription(topic, name, options -> {});
    }

    protected final Entity subscription(String topic, String name, Consumer<SubscriptionOptions.Builder> settings) {
        SubscriptionOptions.Builder options = SubscriptionOptions.builder();
        settings.accept(options);
        admin().createSubscription(topic, name, options.build());
        return entity(topic, name);
    }

    /** Refers to a queue (with a null subscription) or a subscription without creating it. */
    protected final Entity entity(String name, String subscription) {
        return new Entity(admin(), client(), name, subscription);
    }

    protected static ServiceBusMessage.Builder message(String body) {
        return ServiceBusMessage.builder().body(body);
    }

    protected static List<String> bodies(List<ServiceBusReceivedMessage> messages) {
        return messages.stream().map(ServiceBusReceivedMessage::bodyAsString).toList();
    }

    /** Receives exactly this many messages. */
    protected final List<ServiceBusReceivedMessage> receive(ServiceBusReceiver receiver, int count) {
        List<ServiceBusReceivedMessage> received = new ArrayList<>();
        while (received.size() < count) {
            var more = receiver.receiveMessages(count - received.size(), ifRemote(PATIENCE));
            assertThat(more).as("message %d of %d", received.size() + 1, count).isNotEmpty();
            received.addAll(more);
        }
        return received;
    }

    /** Receives the next message, which must have this body. */
    protected final ServiceBusReceivedMessage expect(ServiceBusReceiver receiver, String body) {
        return expectAll(receiver, body).get(0);
    }

    /** Receives the next messages, which must have these bodies in this order. */
    protected final List<ServiceBusReceivedMessage> expectAll(ServiceBusReceiver receiver, String... bodies) {
        List<ServiceBusReceivedMessage> received = receive(receiver, bodies.length);
        assertThat(bodies(received)).containsExactly(bodies);
        return received;
    }

    protected final void expectNothing(ServiceBusReceiver receiver) {
        assertThat(bodies(receiver.receiveMessages(1, ifRemote(namespace().silence()))))
                .isEmpty();
    }

    /** Starts a long receive for one message, and returns once the broker can be expected to know of it. */
    protected final CompletableFuture<List<ServiceBusReceivedMessage>> listen(ServiceBusReceiver receiver) {
        var waiting = receiver.receiveMessagesAsync(1, Duration.ofHours(1));
        sleep(ifRemote(briefWait()));
        return waiting;
    }

    /** Waits for a receive that was {@linkplain #listen started earlier}, and throws what it failed with. */
    protected static List<ServiceBusReceivedMessage> outcome(
            CompletableFuture<List<ServiceBusReceivedMessage>> waiting) {
        await().pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(2))
                .atMost(PATIENCE)
                .until(waiting::isDone);
        try {
            return waiting.join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }

    /** Returns a wait that is long enough for a message that is there, and short enough to sit out. */
    protected final Duration briefWait() {
        return namespace().isRemote() ? Duration.ofSeconds(3) : Duration.ofMillis(20);
    }

    /** Tries a receive, for a test that expects it to fail. */
    protected final void tryToReceive(ServiceBusReceiver receiver) {
        receiver.receiveMessages(1, ifRemote(PATIENCE));
    }

    /** Asserts the entity's active and dead-letter counts. */
    protected final void expectCounts(Entity entity, long active, long deadLetter) {
        eventually(() -> {
            Entity.Counts counts = entity.counts();
            assertThat(counts.active()).as("active messages").isEqualTo(active);
            assertThat(counts.deadLetter()).as("dead letters").isEqualTo(deadLetter);
        });
    }

    /** Runs assertions once in process, and repeats them until they hold where the broker may lag behind. */
    protected final void eventually(Runnable assertions) {
        if (namespace().isRemote()) {
            await().pollInSameThread().pollDelay(Duration.ZERO).atMost(PATIENCE).untilAsserted(assertions::run);
        } else {
            assertions.run();
        }
    }

    protected static void assertNotAllowed(ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        ServiceBusException.class,
                        failure -> assertThat(failure.condition()).isEqualTo("amqp:not-allowed"));
    }

    private Duration ifRemote(Duration wait) {
        return namespace().isRemote() ? wait : Duration.ZERO;
    }
}
