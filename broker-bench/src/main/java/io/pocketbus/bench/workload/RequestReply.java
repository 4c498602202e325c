package io.pocketbus.bench.workload;

import io.pocketbus.bench.contender.Broker;
import io.pocketbus.bench.contender.Consumer;
import io.pocketbus.bench.contender.Producer;
import io.pocketbus.bench.measure.Sequence;
import io.pocketbus.bench.measure.Trial;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** One message goes back and forth between two threads, over two queues. An item is a request with its reply. */
public final class RequestReply implements Trial.Step {
    private static final int EXCHANGES = 1_000;

    private final Way requests;
    private final Way replies;
    private final ExecutorService replying = Executors.newSingleThreadExecutor();

    public RequestReply(Broker broker) throws Exception {
        requests = new Way(broker.queue("requests", false));
        replies = new Way(broker.queue("replies", false));
    }

    @Override
    public int run() throws Exception {
        Future<Integer> answered = replying.submit(() -> {
            for (int i = 0; i < EXCHANGES; i++) {
                requests.receive();
                replies.send();
            }
            return EXCHANGES;
        });
        for (int i = 0; i < EXCHANGES; i++) {
            requests.send();
            replies.receive();
        }
        return answered.get();
    }

    private static final class Way {
        private final Producer producer;
        private final Consumer consumer;
        private final Sequence arrivals = new Sequence();
        private long sent;

        Way(Broker.Queue queue) throws Exception {
            producer = queue.producer();
            consumer = queue.consumer();
        }

        void send() throws Exception {
            producer.send(sent++);
        }

        void receive() throws Exception {
            consumer.receiveAll(1, arrivals);
        }
    }
}
