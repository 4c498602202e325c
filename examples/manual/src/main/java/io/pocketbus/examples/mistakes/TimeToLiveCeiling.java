package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;

/** An entity's default time to live is also the most that a message can have, and the sender is not told. */
final class TimeToLiveCeiling implements Mistake {
    @Override
    public String name() {
        return "time-to-live-ceiling";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("The queue's default time to live is one hour.");
        sendForAWeek(stage, Duration.ofHours(1));
    }

    @Override
    public void right(Stage stage) {
        stage.say("The queue's default is as long as any message needs: 14 days.");
        sendForAWeek(stage, Duration.ofDays(14));
    }

    private static void sendForAWeek(Stage stage, Duration queueDefault) {
        stage.admin.createQueue(
                "invoices",
                QueueOptions.builder().defaultMessageTimeToLive(queueDefault).build());
        stage.send(
                "invoices",
                ServiceBusMessage.builder()
                        .body("invoice")
                        .timeToLive(Duration.ofDays(7))
                        .build());
        stage.say("At " + stage.time.now() + " a sender asks for seven days, and the send succeeds.");
        try (ServiceBusReceiver receiver = stage.client.getQueueReceiver("invoices")) {
            stage.say(
                    "The message expires at " + receiver.peekMessages(1).get(0).expiresAt() + ".");
            stage.time.advance(Duration.ofDays(1));
            stage.say("Messages received the next day: "
                    + receiver.receiveMessages(1, Duration.ZERO).size() + ".");
        }
    }
}
