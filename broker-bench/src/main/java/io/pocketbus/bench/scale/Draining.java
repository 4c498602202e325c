package io.pocketbus.bench.scale;

import static io.pocketbus.bench.contender.PocketbusBroker.numberOf;
import static io.pocketbus.bench.contender.PocketbusBroker.order;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.core.Pocketbus;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** The ways to empty a full queue, on real time, a message at a time. Filling it is not timed. */
public enum Draining {
    LOOP {
        @Override
        void drain(ServiceBusClient client, Sequence arrivals) {
            try (ServiceBusReceiver receiver = client.getQueueReceiver(Fixture.QUEUE)) {
                while (arrivals.next() < BACKLOG) {
                    Fixture.settle(receiver, Fixture.only(receiver.receiveMessages(1, Consumer.PATIENCE)), arrivals);
                }
            }
        }
    },
    ITERATOR {
        @Override
        void drain(ServiceBusClient client, Sequence arrivals) {
            try (ServiceBusReceiver receiver = client.getQueueReceiver(Fixture.QUEUE)) {
                for (ServiceBusReceivedMessage message : receiver) {
                    Fixture.settle(receiver, message, arrivals);
                    if (arrivals.next() == BACKLOG) {
                        break;
                    }
                }
            }
        }
    },
    ASYNCHRONOUS {
        @Override
        void drain(ServiceBusClient client, Sequence arrivals) {
            try (ServiceBusReceiver receiver = client.getQueueReceiver(Fixture.QUEUE)) {
                while (arrivals.next() < BACKLOG) {
                    ServiceBusReceivedMessage message = Fixture.only(
                            receiver.receiveMessagesAsync(1, Consumer.PATIENCE).join());
                    arrivals.accept(numberOf(message));
                    receiver.completeMessageAsync(message).join();
                }
            }
        }
    },
    PROCESSOR {
        @Override
        void drain(ServiceBusClient client, Sequence arrivals) throws InterruptedException {
            CountDownLatch done = new CountDownLatch(1);
            ProcessorOptions options = ProcessorOptions.builder()
                    .onMessage(context -> {
                        arrivals.accept(numberOf(context.message()));
                        if (arrivals.next() == BACKLOG) {
                            done.countDown();
                        }
                    })
                    .onError(context -> done.countDown())
                    .build();
            try (ServiceBusProcessor processor = client.getQueueProcessor(Fixture.QUEUE, options)) {
                processor.start();
                if (!done.await(Consumer.PATIENCE.toSeconds(), TimeUnit.SECONDS)) {
                    throw Consumer.missing(BACKLOG - (int) arrivals.next());
                }
            }
        }
    };

    private static final int BACKLOG = 50_000;

    abstract void drain(ServiceBusClient client, Sequence arrivals) throws InterruptedException;

    /** Gives the messages settled in a second. */
    public Trial rate() {
        Pocketbus bus = Pocketbus.create();
        bus.admin().createQueue(Fixture.QUEUE);
        ServiceBusClient client = bus.client();
        ServiceBusSender sender = client.getQueueSender(Fixture.QUEUE);
        Runnable fill = () -> {
            for (int i = 0; i < BACKLOG; i++) {
                sender.sendMessage(order(i).build());
            }
        };
        return Trial.costOf(fill, () -> {
                    Sequence arrivals = new Sequence();
                    drain(client, arrivals);
                    Tally.expect(BACKLOG, arrivals.next(), "the number of messages handled");
                    long left =
                            bus.admin().getQueueRuntimeProperties(Fixture.QUEUE).totalMessageCount();
                    Tally.expect(0, left, "the number of messages left");
                    return BACKLOG;
                })
                .asRate();
    }
}
