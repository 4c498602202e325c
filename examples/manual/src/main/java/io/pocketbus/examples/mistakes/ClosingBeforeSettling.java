package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.admin.QueueOptions;
import java.time.Duration;

/** A lock belongs to its receiver. Once that is closed nothing can settle the message, and it looks like poison. */
final class ClosingBeforeSettling implements Mistake {
    @Override
    public String name() {
        return "closing-before-settling";
    }

    @Override
    public void wrong(Stage stage) {
        sendAnOrder(stage);
        stage.say("The worker receives inside try-with-resources, and completes after it.");
        while (stage.admin.getQueueRuntimeProperties("orders").activeMessageCount() > 0) {
            ServiceBusReceiver receiver = stage.client.getQueueReceiver("orders");
            ServiceBusReceivedMessage order;
            try (receiver) {
                order = receiver.receiveMessages(1, Duration.ZERO).get(0);
            }
            try {
                receiver.completeMessage(order);
            } catch (IllegalStateException closed) {
                stage.say("Delivery " + (order.deliveryCount() + 1) + " cannot be completed: " + closed.getMessage());
            }
            stage.time.advance(Duration.ofMinutes(1));
        }
        stage.inspect("orders");
    }

    @Override
    public void right(Stage stage) {
        sendAnOrder(stage);
        stage.say("The worker completes while its receiver is open.");
        try (ServiceBusReceiver receiver = stage.client.getQueueReceiver("orders")) {
            receiver.completeMessage(receiver.receiveMessages(1, Duration.ZERO).get(0));
        }
        stage.inspect("orders");
    }

    private static void sendAnOrder(Stage stage) {
        stage.admin.createQueue(
                "orders", QueueOptions.builder().maxDeliveryCount(3).build());
        stage.send("orders", ServiceBusMessage.of("a good order"));
    }
}
