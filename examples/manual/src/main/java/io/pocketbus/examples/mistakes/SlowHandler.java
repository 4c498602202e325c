package io.pocketbus.examples.mistakes;

import io.pocketbus.AutoLockRenewer;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ReceiverOptions;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import java.time.Duration;
import java.util.List;

/** Work that outlasts the lock is done again and again, and then counted as a failure. */
final class SlowHandler implements Mistake {
    @Override
    public String name() {
        return "slow-handler";
    }

    @Override
    public void wrong(Stage stage) {
        stage.say("Rendering takes two minutes, and the queue has the default lock of one.");
        render(stage, ReceiverOptions.builder().build());
    }

    @Override
    public void right(Stage stage) {
        stage.say("An AutoLockRenewer keeps the lock for up to ten minutes.");
        try (AutoLockRenewer renewer = new AutoLockRenewer(Duration.ofMinutes(10))) {
            render(stage, ReceiverOptions.builder().autoLockRenewer(renewer).build());
        }
    }

    private static void render(Stage stage, ReceiverOptions options) {
        stage.admin.createQueue("videos");
        stage.send("videos", ServiceBusMessage.of("holiday.mp4"));
        int renders = 0;
        int lostLocks = 0;
        try (ServiceBusReceiver receiver = stage.client.getQueueReceiver("videos", options)) {
            while (true) {
                List<ServiceBusReceivedMessage> videos = receiver.receiveMessages(1, Duration.ZERO);
                if (videos.isEmpty()) {
                    break;
                }
                stage.time.advance(Duration.ofMinutes(2));
                renders++;
                try {
                    receiver.completeMessage(videos.get(0));
                } catch (MessageLockLostException tooLate) {
                    lostLocks++;
                }
            }
        }
        stage.say("Renders of the one video: " + renders + ". Locks lost: " + lostLocks + ".");
        stage.inspect("videos");
    }
}
