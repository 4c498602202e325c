package io.pocketbus.bench;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Filter;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;

/** Only a {@link LinkedBlockingQueue}: no locks on messages, no settlement, no sessions and no filters. */
final class BareBroker implements Broker {
    @Override
    public Queue queue(String name, boolean sessions) {
        return new BareQueue();
    }

    @Override
    public Topic topic(String name) {
        List<BareQueue> subscriptions = new ArrayList<>();
        return new Topic() {
            @Override
            public Producer producer() {
                return number -> {
                    Message message = new Message(number);
                    for (BareQueue subscription : subscriptions) {
                        subscription.messages.add(message);
                    }
                };
            }

            @Override
            public Consumer subscribe(String subscriptionName, Filter filter) {
                BareQueue subscription = new BareQueue();
                subscriptions.add(subscription);
                return subscription;
            }
        };
    }

    @Override
    public void stop() {}

    @SuppressWarnings("UnusedVariable") // It carries all three properties, as the brokers' messages do.
    private static final class Message {
        final byte[] body;
        final String region;
        final String product;
        final int amount;

        Message(long number) {
            body = Order.body(number);
            region = Order.region(number);
            product = Order.product(number);
            amount = Order.amount(number);
        }
    }

    private static final class BareQueue implements Queue, Producer, Consumer {
        final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();

        @Override
        public Producer producer() {
            return this;
        }

        @Override
        public Consumer consumer() {
            return this;
        }

        @Override
        public void send(long number) {
            messages.add(new Message(number));
        }

        @Override
        public boolean receive(Duration wait, LongConsumer handler) throws InterruptedException {
            Message message = messages.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
            if (message == null) {
                return false;
            }
            handler.accept(Order.numberOf(message.body, message.amount));
            return true;
        }
    }
}
