package io.pocketbus.bench.scale;

import static io.pocketbus.bench.measure.Resources.closeAfterRow;
import static io.pocketbus.bench.scale.Fixture.QUEUE;

import io.pocketbus.ClientOptions;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.TransportType;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.PocketbusBroker;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Tally;
import io.pocketbus.bench.measure.Trial;
import io.pocketbus.bench.wire.JmsQueue;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.Tier;
import io.pocketbus.explorer.Explorer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueBrowser;
import jakarta.jms.Session;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The cost of an item through each protocol, to an endpoint on loopback in the same JVM. Each call is awaited. */
public final class Protocols {
    private final Pocketbus bus =
            closeAfterRow(Pocketbus.builder().tier(Tier.PREMIUM).build());
    private final AmqpEndpoint endpoint = closeAfterRow(AmqpEndpoint.start(bus));
    private final ServiceBusSender sender;

    public Protocols() {
        bus.admin().createQueue(QUEUE);
        sender = bus.client().getQueueSender(QUEUE);
    }

    /** Sends, receives and completes a message through Microsoft's SDK, under TLS. */
    public Trial sdkRoundTrip(TransportType transport, int bytes) {
        endpoint.trustInThisJvm();
        ServiceBusClient client = closeAfterRow(ServiceBusClient.fromConnectionString(
                endpoint.tlsConnectionString(),
                ClientOptions.builder().transportType(transport).build()));
        ServiceBusSender remote = client.getQueueSender(QUEUE);
        ServiceBusReceiver receiver = client.getQueueReceiver(QUEUE);
        return Trial.costOf(() -> {
            remote.sendMessage(ServiceBusMessage.of(new byte[bytes]));
            ServiceBusReceivedMessage message = Fixture.only(receiver.receiveMessages(1, Consumer.PATIENCE));
            Tally.expect(bytes, message.body().length, "the body's size");
            receiver.completeMessage(message);
            return 1;
        });
    }

    /** Opens a receiver that prefetches through Microsoft's SDK, settles so many messages, and closes it. */
    public Trial prefetching(int count) {
        ServiceBusClient client = closeAfterRow(ServiceBusClient.fromConnectionString(endpoint.connectionString()));
        ReceiverOptions options = ReceiverOptions.builder().prefetchCount(100).build();
        Tally sent = new Tally();
        LongStream.range(0, count).forEach(sent);
        return Trial.costOf(() -> fill(count), () -> {
            Tally arrived = new Tally();
            try (ServiceBusReceiver receiver = client.getQueueReceiver(QUEUE, options)) {
                while (arrived.count() < count) {
                    Fixture.settle(receiver, Fixture.only(receiver.receiveMessages(1, Consumer.PATIENCE)), arrived);
                }
            }
            arrived.mustMatch(sent);
            return count;
        });
    }

    public Trial httpRoundTrip(int bytes) {
        return Trial.costOf(() -> {
            http("POST", rest("/messages"), "text/plain", "x".repeat(bytes));
            Tally.expect(bytes, http("DELETE", rest("/messages/head"), "", "").length(), "the body's size");
            return 1;
        });
    }

    public Trial httpBatch(int count) {
        String batch = Collections.nCopies(count, "{\"Body\": \"one lamp\"}").toString();
        ServiceBusReceiver receiver = bus.client().getQueueReceiver(QUEUE);
        return Trial.costOf(() -> {
            http("POST", rest("/messages"), "application/vnd.microsoft.servicebus.json", batch);
            Tally.expect(count, receiver.purgeMessages(), "the number of messages stored");
            return count;
        });
    }

    /** Passes a message to a JMS consumer whose selector refuses the whole backlog ahead of it. */
    public Trial jmsSelector(int backlog) throws JMSException {
        fill(backlog);
        Session session = JmsQueue.connect(endpoint.port()).createSession();
        MessageConsumer consumer = session.createConsumer(session.createQueue(QUEUE), "region = 'wanted'");
        Sequence arrivals = new Sequence();
        return Trial.costOf(() -> {
            sender.sendMessage(PocketbusBroker.order(arrivals.next())
                    .applicationProperty("region", "wanted")
                    .build());
            arrivals.accept(JmsQueue.numberOf(consumer.receive(Consumer.PATIENCE.toMillis())));
            return 1;
        });
    }

    public Trial jmsBrowser(int backlog) throws JMSException {
        fill(backlog);
        Session session = JmsQueue.connect(endpoint.port()).createSession();
        return Trial.costOf(() -> {
            Sequence seen = new Sequence();
            try (QueueBrowser browser = session.createBrowser(session.createQueue(QUEUE))) {
                for (var messages = browser.getEnumeration(); messages.hasMoreElements(); ) {
                    seen.accept(JmsQueue.numberOf((Message) messages.nextElement()));
                }
            }
            Tally.expect(backlog, seen.next(), "the number of messages browsed");
            return backlog;
        });
    }

    /** Reads the last page of a backlog through the explorer's API. */
    public Trial explorerPage(int backlog) {
        fill(backlog);
        return explore("messages?path=" + QUEUE + "&from=" + (backlog - 49), "\"messageId\"", 50);
    }

    /** Searches a backlog for its last message. */
    public Trial explorerSearch(int backlog) {
        fill(backlog - 1);
        sender.sendMessage(ServiceBusMessage.of("needle"));
        return explore("search?path=" + QUEUE + "&text=needle", "\"messageId\"", 1)
                .dividedBy(backlog);
    }

    public Trial explorerEntities(int queues) {
        for (int i = 1; i < queues; i++) {
            bus.admin().createQueue(QUEUE + i);
        }
        return explore("entities", "\"path\":\"" + QUEUE, queues).dividedBy(queues);
    }

    private Trial explore(String request, String ofEachItem, int items) {
        URI uri = closeAfterRow(Explorer.start(bus)).uri().resolve("api/" + request);
        Pattern item = Pattern.compile(ofEachItem, Pattern.LITERAL);
        return Trial.costOf(() -> {
            Tally.expect(items, item.matcher(http("GET", uri, "", "")).results().count(), "the number of items");
            return 1;
        });
    }

    private void fill(int count) {
        for (int i = 0; i < count; i++) {
            sender.sendMessage(PocketbusBroker.order(i).build());
        }
    }

    private URI rest(String operation) {
        return URI.create("http://localhost:" + endpoint.port() + "/" + QUEUE + operation);
    }

    private static String http(String method, URI uri, String contentType, String body) throws IOException {
        HttpURLConnection call = (HttpURLConnection) uri.toURL().openConnection();
        call.setRequestMethod(method);
        if (!body.isEmpty()) {
            call.setRequestProperty("Content-Type", contentType);
            call.setDoOutput(true);
            call.getOutputStream().write(body.getBytes(StandardCharsets.UTF_8));
        }
        try (InputStream answer = call.getInputStream()) {
            return new String(answer.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
