package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;

/** By default an expired message is dropped, and leaves no sign that it existed. */
final class SilentExpiry implements Mistake {
    @Override
    public String name() {
        return "silent-expiry";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("The queue has the default settings.");
        sufferAnOutage(stage, QueueOptions.defaults());
    }

    @Override
    public void right(Stage stage) {
        stage.say("The queue has deadLetteringOnMessageExpiration.");
        sufferAnOutage(
                stage,
                QueueOptions.builder().deadLetteringOnMessageExpiration(true).build());
    }

    private static void sufferAnOutage(Stage stage, QueueOptions options) {
        stage.admin.createQueue("payments", options);
        stage.send(
                "payments",
                ServiceBusMessage.builder()
                        .body("payment")
                        .timeToLive(Duration.ofMinutes(10))
                        .build());
        stage.say("A payment may wait ten minutes, but the worker is down for an hour.");
        stage.time.advance(Duration.ofHours(1));
        try (ServiceBusReceiver receiver = stage.client.getQueueReceiver("payments")) {
            stage.say("Messages received on its return: "
                    + receiver.receiveMessages(1, Duration.ZERO).size() + ".");
        }
        stage.inspect("payments");
    }
}
