package io.pocketbus.bench.scale;

import static io.pocketbus.bench.contender.PocketbusBroker.order;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The cost of a round trip as the message, the transaction or the topology grows. */
public final class Shapes {
    private Shapes() {}

    public static Trial body(int size) {
        return roundTrips(
                () -> ServiceBusMessage.of(new byte[size]),
                message -> Tally.expect(size, message.body().length, "the body's size"));
    }

    public static Trial properties(int count) {
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "property-" + i).toList();
        return roundTrips(
                () -> {
                    ServiceBusMessage.Builder message = ServiceBusMessage.builder();
                    names.forEach(name -> message.applicationProperty(name, name));
                    return message.build();
                },
                message -> {
                    for (String name : names) {
                        if (!name.equals(message.applicationProperties().get(name))) {
                            throw new IllegalStateException(name + " did not arrive.");
                        }
                    }
                });
    }

    private static Trial roundTrips(Supplier<ServiceBusMessage> messages, Consumer<ServiceBusReceivedMessage> check) {
        Fixture queue = new Fixture();
        ServiceBusReceiver receiver = queue.receiver();
        return Holdings.each(() -> {
            queue.sender.sendMessage(messages.get());
            ServiceBusReceivedMessage message = Fixture.next(receiver);
            check.accept(message);
            receiver.completeMessage(message);
        });
    }

    /** Completes so many messages and sends as many, in one transaction. */
    public static Trial transactions(int size) {
        Fixture queue = new Fixture();
        ServiceBusReceiver receiver = queue.receiver();
        queue.send(size);
        Sequence arrivals = new Sequence();
        return Holdings.each(() -> {
            try (ServiceBusTransaction transaction = queue.client.beginTransaction()) {
                for (int i = 0; i < size; i++) {
                    ServiceBusReceivedMessage message = Fixture.next(receiver);
                    queue.sender.sendMessage(order(arrivals.next() + size).build(), transaction);
                    arrivals.accept(PocketbusBroker.numberOf(message));
                    receiver.completeMessage(message, transaction);
                }
                transaction.commit();
            }
        });
    }

    /** Replaces each queue in turn with a new one, and passes a message through that. */
    public static Trial entities(int count) {
        Fixture namespace = new Fixture();
        namespace.bus.admin().deleteQueue(Fixture.QUEUE);
        List<String> queues =
                IntStream.range(0, count).mapToObj(i -> "queue-" + i).toList();
        queues.forEach(namespace.bus.admin()::createQueue);
        Sequence arrivals = new Sequence();
        return Holdings.each(() -> {
            String queue = queues.get((int) (arrivals.next() % count));
            namespace.bus.admin().deleteQueue(queue);
            namespace.bus.admin().createQueue(queue);
            try (ServiceBusSender sender = namespace.client.getQueueSender(queue);
                    ServiceBusReceiver receiver = namespace.client.getQueueReceiver(queue)) {
                sender.sendMessage(order(arrivals.next()).build());
                Fixture.settle(receiver, Fixture.next(receiver), arrivals);
            }
        });
    }

    /** Sends to each subscription in turn, through its correlation filter. */
    public static Trial correlationFilters(int count) {
        Fixture namespace = new Fixture();
        namespace.bus.admin().createTopic("events");
        List<String> names =
                IntStream.range(0, count).mapToObj(i -> "subscription-" + i).toList();
        List<ServiceBusReceiver> receivers = new ArrayList<>();
        for (String name : names) {
            var filter = CorrelationRuleFilter.builder().subject(name).build();
            namespace.bus.admin().createSubscription("events", name, SubscriptionOptions.defaults(), "rule", filter);
            receivers.add(namespace.client.getSubscriptionReceiver("events", name));
        }
        ServiceBusSender sender = namespace.client.getTopicSender("events");
        Sequence arrivals = new Sequence();
        return Holdings.each(() -> {
            int target = (int) (arrivals.next() % count);
            sender.sendMessage(order(arrivals.next()).subject(names.get(target)).build());
            ServiceBusReceiver receiver = receivers.get(target);
            Fixture.settle(receiver, Fixture.next(receiver), arrivals);
        });
    }
}
