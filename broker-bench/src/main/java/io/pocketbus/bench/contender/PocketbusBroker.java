package io.pocketbus.bench.contender;

import static java.util.Objects.requireNonNull;

import io.pocketbus.OperationTimeoutException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.ServiceBusTransaction;
import io.pocketbus.admin.CorrelationRuleFilter;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.RuleFilter;
import io.pocketbus.admin.SqlRuleFilter;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TrueRuleFilter;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Pocketbus through its public API, under peek-lock. */
public final class PocketbusBroker implements Broker {
    private final Pocketbus bus;
    private final ServiceBusClient client;
    private final boolean settlesInBatches;

    static Broker start() {
        return new PocketbusBroker(Pocketbus.create());
    }

    public PocketbusBroker(Pocketbus bus) {
        this(bus, false);
    }

    PocketbusBroker(Pocketbus bus, boolean settlesInBatches) {
        this.settlesInBatches = settlesInBatches;
        this.bus = bus;
        this.client = bus.client();
    }

    public static ServiceBusMessage.Builder order(long number) {
        return ServiceBusMessage.builder()
                .body(Order.body(number))
                .applicationProperty("region", Order.region(number))
                .applicationProperty("product", Order.product(number))
                .applicationProperty("amount", Order.amount(number));
    }

    public static long numberOf(ServiceBusReceivedMessage message) {
        Object amount = requireNonNull(message.applicationProperties().get("amount"));
        return Order.numberOf(message.body(), (Integer) amount);
    }

    @Override
    public Queue queue(String name, boolean sessions) {
        bus.admin()
                .createQueueIfAbsent(
                        name, QueueOptions.builder().requiresSession(sessions).build());
        return new Queue() {
            @Override
            public Producer producer() {
                return new Sending(client.getQueueSender(name), sessions);
            }

            @Override
            public Consumer consumer() {
                if (settlesInBatches) {
                    return new Transacted(client, client.getQueueReceiver(name));
                }
                return sessions ? new SessionWorker(name) : new Receiving(client.getQueueReceiver(name));
            }
        };
    }

    @Override
    public Topic topic(String name) {
        bus.admin().createTopic(name);
        return new Topic() {
            @Override
            public Producer producer() {
                return new Sending(client.getTopicSender(name), false);
            }

            @Override
            public Consumer subscribe(String subscription, Filter filter) {
                bus.admin()
                        .createSubscription(name, subscription, SubscriptionOptions.defaults(), "rule", rule(filter));
                return new Receiving(client.getSubscriptionReceiver(name, subscription));
            }
        };
    }

    @Override
    public void stop() {
        bus.close();
    }

    private static RuleFilter rule(Filter filter) {
        if (filter instanceof Filter.Region region) {
            return CorrelationRuleFilter.builder()
                    .applicationProperty("region", region.name())
                    .build();
        }
        return filter instanceof Filter.All ? new TrueRuleFilter() : new SqlRuleFilter(filter.sql());
    }

    private record Sending(ServiceBusSender sender, boolean sessions) implements Producer {
        @Override
        public void send(long number) {
            sender.sendMessage(message(number));
        }

        @Override
        public void sendBatch(long first, int count) {
            List<ServiceBusMessage> batch = new ArrayList<>(count);
            for (int i = 0; i < count; i++) {
                batch.add(message(first + i));
            }
            sender.sendMessages(batch);
        }

        private ServiceBusMessage message(long number) {
            ServiceBusMessage.Builder order = order(number);
            return (sessions ? order.sessionId(Order.sessionId(number)) : order).build();
        }
    }

    private record Receiving(ServiceBusReceiver receiver) implements Consumer {
        private static final int MAX_BATCH = 100;

        @Override
        public boolean receive(Duration wait, LongConsumer handler) {
            return receiveUpTo(1, wait, handler) > 0;
        }

        @Override
        public void receiveAll(int count, LongConsumer handler) {
            int left = count;
            while (left > 0) {
                int received = receiveUpTo(Math.min(left, MAX_BATCH), PATIENCE, handler);
                if (received == 0) {
                    throw Consumer.missing(left);
                }
                left -= received;
            }
        }

        private int receiveUpTo(int count, Duration wait, LongConsumer handler) {
            List<ServiceBusReceivedMessage> messages = receiver.receiveMessages(count, wait);
            for (ServiceBusReceivedMessage message : messages) {
                handler.accept(numberOf(message));
                receiver.completeMessage(message);
            }
            return messages.size();
        }
    }

    /** Settles what it is asked for in one transaction, as the durable peers do. */
    private record Transacted(ServiceBusClient client, ServiceBusReceiver receiver) implements Consumer {
        @Override
        public boolean receive(Duration wait, LongConsumer handler) {
            return new Receiving(receiver).receive(wait, handler);
        }

        @Override
        public void receiveAll(int count, LongConsumer handler) {
            List<ServiceBusReceivedMessage> messages = receiver.receiveMessages(count, PATIENCE);
            if (messages.size() < count) {
                throw Consumer.missing(count - messages.size());
            }
            try (ServiceBusTransaction transaction = client.beginTransaction()) {
                for (ServiceBusReceivedMessage message : messages) {
                    handler.accept(numberOf(message));
                    receiver.completeMessage(message, transaction);
                }
                transaction.commit();
            }
        }
    }

    /** Takes the next available session, empties it and lets it go. */
    private final class SessionWorker implements Consumer {
        private final String queue;
        private @Nullable Receiving session;

        SessionWorker(String queue) {
            this.queue = queue;
        }

        @Override
        public boolean receive(Duration wait, LongConsumer handler) {
            while (session == null || !session.receive(Duration.ZERO, handler)) {
                if (session != null) {
                    session.receiver().close();
                }
                session = acceptNext(wait);
                if (session == null) {
                    return false;
                }
            }
            return true;
        }

        private @Nullable Receiving acceptNext(Duration wait) {
            ReceiverOptions next = ReceiverOptions.builder()
                    .nextAvailableSession()
                    .maxWaitTime(wait)
                    .build();
            try {
                return new Receiving(client.getQueueReceiver(queue, next));
            } catch (OperationTimeoutException noSessionHasMessages) {
                return null;
            }
        }
    }
}
