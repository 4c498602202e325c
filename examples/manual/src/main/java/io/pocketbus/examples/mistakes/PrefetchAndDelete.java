package io.pocketbus.examples.mistakes;

import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiveMode;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import java.time.Duration;

/** In receive-and-delete mode a prefetched message exists only in the receiver's buffer, and ends with it. */
final class PrefetchAndDelete implements Mistake {
    @Override
    public String name() {
        return "prefetch-and-delete";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("The worker prefetches in receive-and-delete mode.");
        sendFiveJobs(stage);
        try (ServiceBusReceiver receiver = prefetching(stage, ServiceBusReceiveMode.RECEIVE_AND_DELETE)) {
            takeOneJob(stage, receiver);
        }
        countWhatIsLeft(stage);
    }

    @Override
    public void right(Stage stage) {
        stage.say("The worker prefetches in peek-lock mode.");
        sendFiveJobs(stage);
        try (ServiceBusReceiver receiver = prefetching(stage, ServiceBusReceiveMode.PEEK_LOCK)) {
            receiver.completeMessage(takeOneJob(stage, receiver));
        }
        countWhatIsLeft(stage);
    }

    private static void sendFiveJobs(Stage stage) {
        stage.admin.createQueue("jobs");
        for (int job = 1; job <= 5; job++) {
            stage.send("jobs", ServiceBusMessage.of("job " + job));
        }
        stage.inspect("jobs");
    }

    private static ServiceBusReceiver prefetching(Stage stage, ServiceBusReceiveMode mode) {
        return stage.client.getQueueReceiver(
                "jobs",
                ReceiverOptions.builder().receiveMode(mode).prefetchCount(10).build());
    }

    private static ServiceBusReceivedMessage takeOneJob(Stage stage, ServiceBusReceiver receiver) {
        ServiceBusReceivedMessage job =
                receiver.receiveMessages(1, Duration.ZERO).get(0);
        stage.say("It handles " + job.bodyAsString() + " and shuts down without an error.");
        return job;
    }

    private static void countWhatIsLeft(Stage stage) {
        stage.time.advance(Duration.ofMinutes(1));
        try (ServiceBusReceiver receiver = stage.client.getQueueReceiver("jobs")) {
            stage.say("Jobs left for the next worker: "
                    + receiver.receiveMessages(10, Duration.ZERO).size() + ".");
        }
    }
}
