import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.explorer.Explorer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** The namespace for measure.js: 1,000 entities and a million messages, and after a line of input, 10,000 a second. */
final class Load {
    private static final int BATCH = 100;
    private static final long NANOS_A_BATCH = 10_000_000;

    public static void main(String[] args) throws IOException {
        Pocketbus bus = Pocketbus.builder().trace(true).build();
        for (int queue = 0; queue < 500; queue++) {
            bus.admin().createQueue("queue-" + queue);
        }
        for (int topic = 0; topic < 100; topic++) {
            bus.admin().createTopic("topic-" + topic);
            for (int subscription = 0; subscription < 4; subscription++) {
                bus.admin().createSubscription("topic-" + topic, "subscription-" + subscription);
            }
        }
        ServiceBusClient client = bus.client();
        ServiceBusSender backlog = client.getQueueSender("queue-0");
        for (int first = 0; first < 1_000_000; first += BATCH) {
            backlog.sendMessages(batch(first));
        }
        System.out.println(Explorer.start(bus).uri());

        System.in.read();
        ServiceBusSender sender = client.getQueueSender("queue-1");
        ServiceBusReceiver receiver = client.getQueueReceiver("queue-1");
        long due = System.nanoTime();
        for (int first = 1_000_000; ; first += BATCH) {
            sender.sendMessages(batch(first));
            receiver.receiveMessages(BATCH, Duration.ZERO).forEach(receiver::completeMessage);
            due += NANOS_A_BATCH;
            LockSupport.parkNanos(due - System.nanoTime());
        }
    }

    private static List<ServiceBusMessage> batch(int first) {
        return IntStream.range(first, first + BATCH)
                .mapToObj(number -> ServiceBusMessage.builder()
                        .messageId("order-" + number)
                        .body("{\"order\":" + number + ",\"currency\":\"EUR\",\"note\":\"leave it with the neighbours\"}")
                        .applicationProperty("total", number % 500)
                        .build())
                .toList();
    }
}
