package io.pocketbus.bench.wire;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Order;
import io.pocketbus.bench.contender.Producer;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.protonj2.client.Client;
import org.apache.qpid.protonj2.client.Connection;
import org.apache.qpid.protonj2.client.Delivery;
import org.apache.qpid.protonj2.client.Message;
import org.apache.qpid.protonj2.client.Receiver;
import org.apache.qpid.protonj2.client.ReceiverOptions;
import org.apache.qpid.protonj2.client.Sender;
import org.apache.qpid.protonj2.client.exceptions.ClientException;

/** A server's queue through Qpid's client, on one connection. The Azure SDKs cannot talk to Artemis. */
final class AmqpQueue implements Broker.Queue {
    private static final int CREDIT = 1_000;

    private final Connection connection;

    AmqpQueue(int port) throws ClientException {
        connection = Client.create().connect(Server.HOST, port);
    }

    /** Sends unsettled, without waiting for each outcome; the consumer's checks show that all arrived. */
    @Override
    public Producer producer() throws ClientException {
        Sender sender = connection.openSender(Server.QUEUE);
        return number -> sender.send(Message.create(Order.body(number))
                .durable(false)
                .property("region", Order.region(number))
                .property("product", Order.product(number))
                .property("amount", Order.amount(number)));
    }

    @Override
    public Consumer consumer() throws ClientException {
        Receiver receiver = connection.openReceiver(
                Server.QUEUE, new ReceiverOptions().creditWindow(CREDIT).autoAccept(false));
        return (wait, handler) -> {
            Delivery delivery = receiver.receive(wait.toMillis(), TimeUnit.MILLISECONDS);
            if (delivery == null) {
                return false;
            }
            Message<byte[]> message = delivery.message();
            handler.accept(Order.numberOf(message.body(), (Integer) message.property("amount")));
            delivery.accept();
            return true;
        };
    }
}
