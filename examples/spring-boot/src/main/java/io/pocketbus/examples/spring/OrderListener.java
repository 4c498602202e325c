package io.pocketbus.examples.spring;

import com.azure.messaging.servicebus.ServiceBusMessage;
import com.azure.messaging.servicebus.ServiceBusReceivedMessageContext;
import com.azure.messaging.servicebus.ServiceBusSenderClient;
import com.azure.spring.cloud.service.servicebus.consumer.ServiceBusRecordMessageListener;
import org.springframework.stereotype.Component;

/** Ships each order. */
@Component
class OrderListener implements ServiceBusRecordMessageListener {
    private final Carrier carrier;
    private final ServiceBusSenderClient shipments;

    OrderListener(Carrier carrier, ServiceBusSenderClient shipments) {
        this.carrier = carrier;
        this.shipments = shipments;
    }

    @Override
    public void onMessage(ServiceBusReceivedMessageContext order) {
        shipments.sendMessage(new ServiceBusMessage(order.getMessage().getBody() + " by " + carrier.arrival()));
    }
}
