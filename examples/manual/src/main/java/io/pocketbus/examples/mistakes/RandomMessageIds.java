package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.QueueOptions;
import java.util.function.Supplier;

/** Duplicate detection compares only message ids, and a message that is given none gets a random one. */
final class RandomMessageIds implements Mistake {
    @Override
    public String name() {
        return "random-message-ids";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("The sender leaves the message id to the client.");
        sendAndRetry(stage, () -> ServiceBusMessage.of("charge order 1042"));
    }

    @Override
    public void right(Stage stage) {
        stage.say("The sender derives the message id from the order.");
        sendAndRetry(
                stage,
                () -> ServiceBusMessage.builder()
                        .body("charge order 1042")
                        .messageId("order-1042/charge")
                        .build());
    }

    private static void sendAndRetry(Stage stage, Supplier<ServiceBusMessage> charge) {
        stage.admin.createQueue(
                "charges",
                QueueOptions.builder().requiresDuplicateDetection(true).build());
        stage.say("It sends a charge to a queue with duplicate detection, restarts in doubt, and sends it again.");
        stage.send("charges", charge.get());
        stage.send("charges", charge.get());
        stage.inspect("charges");
    }
}
