package io.pocketbus.examples.webservice;

import io.pocketbus.ProcessorOptions;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusSender;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Both ends of the work queue: submitting a job, and running jobs in the background. */
final class Jobs implements AutoCloseable {
    static final String QUEUE = "jobs";

    private static final int RESULTS_KEPT = 100;

    private final ServiceBusClient client;
    private final ServiceBusSender sender;
    private final ServiceBusProcessor processor;
    private final Deque<String> results = new ArrayDeque<>();

    /** The slow part. If it throws, the job is tried again, and in the end dead-lettered. */
    interface Work {
        String perform(String input) throws Exception;
    }

    Jobs(String connectionString, Work work) {
        client = ServiceBusClient.fromConnectionString(connectionString);
        sender = client.getQueueSender(QUEUE);
        processor = client.getQueueProcessor(
                QUEUE,
                ProcessorOptions.builder()
                        .maxConcurrentCalls(4)
                        .onMessage(context -> run(context.message(), work))
                        .onError(System.err::println)
                        .build());
    }

    void start() {
        processor.start();
    }

    /** Queues a job and returns its id. */
    String submit(byte[] input) {
        ServiceBusMessage job = ServiceBusMessage.of(input);
        sender.sendMessage(job);
        return job.messageId();
    }

    /** Returns the latest results of this process, oldest first. A real service would keep them in its database. */
    synchronized List<String> results() {
        return List.copyOf(results);
    }

    /** Takes no more jobs, and waits for the running ones. */
    @Override
    public void close() {
        client.close();
    }

    private void run(ServiceBusReceivedMessage job, Work work) throws Exception {
        String result = work.perform(job.bodyAsString());
        synchronized (this) {
            results.add(job.messageId() + " " + result);
            if (results.size() > RESULTS_KEPT) {
                results.remove();
            }
        }
    }
}
