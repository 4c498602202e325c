package io.pocketbus.examples.spring;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.messaging.servicebus.models.DeadLetterOptions;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import org.springframework.stereotype.Component;

/** Ships each order, and dead-letters one that has no address. */
@Component
class OrderListener implements ServiceBusRecordMessageListener {
    private final ServiceBusSenderClient shipments;

    OrderListener(ServiceBusSenderClient shipments) {
        this.shipments = shipments;
    }

    @Override
    public void onMessage(ServiceBusReceivedMessageContext context) {
        ServiceBusReceivedMessage order = context.getMessage();
        Object address = order.getApplicationProperties().get("address");
        if (address == null) {
            context.deadLetter(new DeadLetterOptions().setDeadLetterReason("NoAddress"));
            return;
        }
        shipments.sendMessage(
                new ServiceBusMessage(order.getBody() + " to " + address).setMessageId(order.getMessageId()));
        context.complete();
    }
}
