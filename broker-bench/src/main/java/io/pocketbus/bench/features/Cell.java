package io.pocketbus.bench.features;

import static io.pocketbus.bench.features.Source.ORDERS;
import static java.util.Objects.requireNonNull;

import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.test.Failure;
import io.pocketbus.test.Faults;
import io.pocketbus.test.Operation;
import io.pocketbus.test.PocketbusAssertions;
import java.time.Instant;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** One feature through one interface, in a namespace of its own. It gives the feature the steps to build on. */
final class Cell implements AutoCloseable {
    final Calls calls;
    final ServiceBusClient client;
    final ServiceBusSender sender;

    private final Feature feature;
    private final Interface through;
    private final Pocketbus bus;
    private final @Nullable AmqpEndpoint endpoint;

    private int size;
    private Tally expected = new Tally();
    private Tally settled = new Tally();

    Cell(Feature feature, Interface through) {
        this.feature = feature;
        this.through = through;
        boolean kit = through == Interface.KIT;
        Pocketbus.Builder builder = Pocketbus.builder().trace(kit || feature == Feature.TRACE);
        if (kit || feature.movesTime()) {
            builder.time(VirtualTime.startingAt(Instant.now()));
        }
        bus = builder.build();
        feature.declare(bus.admin());
        if (kit) {
            // A fault that waits elsewhere makes every call pass through the injector.
            bus.admin().createQueue("unused");
            Faults.of(bus).on("unused").failNext(1, Operation.SEND, Failure.SERVER_BUSY);
        }
        endpoint = through == Interface.WIRE ? AmqpEndpoint.start(bus) : null;
        client = endpoint == null ? bus.client() : ServiceBusClient.fromConnectionString(endpoint.connectionString());
        sender = feature.sender(client);
        calls = through.calls();
    }

    /** The time for a message, when so many are sent and then all settled. */
    Trial cost(int messages) {
        return Trial.costOf(() -> {
            size = messages;
            expected = new Tally();
            settled = new Tally();
            try {
                feature.run(this);
                settled.mustMatch(expected);
                checkThatNothingIsLeft();
            } catch (RuntimeException e) {
                throw new IllegalStateException(feature.id() + " failed with " + messages + " messages.", e);
            }
            return messages;
        });
    }

    int size() {
        return size;
    }

    VirtualTime time() {
        return requireNonNull(bus.virtualTime());
    }

    ServiceBusMessage message(long number) {
        return feature.message(number).build();
    }

    void sendAll() {
        sendAll(number -> calls.send(sender, message(number)));
    }

    void sendAll(LongConsumer send) {
        for (long number = 0; number < size; number++) {
            send.accept(number);
            if (feature.survives(number)) {
                expected.accept(number);
            }
        }
        if (through == Interface.KIT) {
            var namespace = PocketbusAssertions.assertThat(bus);
            (feature.source().subscription()
                            ? namespace.subscription(ORDERS, Source.SUBSCRIPTION)
                            : namespace.queue(ORDERS))
                    .hasSize(size);
        }
    }

    void deliver(Source source, int count, Interface.Handler handler) {
        through.deliver(client, source, count, handler);
    }

    /** Has each message that should arrive delivered once, from the feature's own source. */
    void deliverAll(Interface.Handler handler) {
        deliver(feature.source(), (int) expected.count(), handler);
    }

    void complete(ServiceBusReceiver receiver, ServiceBusReceivedMessage message) {
        calls.complete(receiver, message);
        count(message);
    }

    /** Reads a message that has been settled for good. */
    void count(ServiceBusReceivedMessage message) {
        settled.accept(feature.numberOf(message));
    }

    private void checkThatNothingIsLeft() {
        if (through == Interface.KIT) {
            PocketbusAssertions.assertThat(bus).whenIdle().hasNoMessages();
            return;
        }
        ServiceBusAdministrationClient admin = bus.admin();
        long left = feature.source().subscription()
                ? admin.listSubscriptions(ORDERS).stream()
                        .mapToLong(each -> admin.getSubscriptionRuntimeProperties(ORDERS, each.name())
                                .totalMessageCount())
                        .sum()
                : admin.getQueueRuntimeProperties(ORDERS).totalMessageCount();
        Tally.expect(0, left, "the number of messages left");
    }

    @Override
    public void close() {
        try (bus;
                endpoint) {
            client.close();
        }
    }
}
