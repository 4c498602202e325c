package io.pocketbus.examples.mistakes;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusSubQueue;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.admin.QueueOptions;

/** A message that cannot be forwarded stays with the entity that tried, not the one that it was bound for. */
final class LostForward implements Mistake {
    @Override
    public String name() {
        return "lost-forward";
    }

    @Override
    public void wrong(Stage stage) {
        forwardDuringMaintenance(stage);
        stage.say("The operator looks at the destination.");
        stage.inspect("warehouse");
    }

    @Override
    public void right(Stage stage) {
        forwardDuringMaintenance(stage);
        stage.say("The operator looks at the source's transfer dead-letter queue, which has "
                + stage.admin.getQueueRuntimeProperties("intake").transferDeadLetterMessageCount() + ".");
        stage.inspect("intake", ServiceBusSubQueue.TRANSFER_DEAD_LETTER);
    }

    private static void forwardDuringMaintenance(Stage stage) {
        stage.admin.createQueue("warehouse");
        stage.admin.createQueue(
                "intake", QueueOptions.builder().forwardTo("warehouse").build());
        stage.admin.updateQueue(
                "warehouse",
                QueueOptions.builder().status(EntityStatus.DISABLED).build());
        stage.send("intake", ServiceBusMessage.of("order"));
        stage.admin.updateQueue("warehouse", QueueOptions.defaults());
        stage.say("Queue intake forwards to warehouse. An order is sent, with success, while warehouse is disabled.");
    }
}
