package io.pocketbus.examples.orders;

import io.pocketbus.ServiceBusMessage;

/**
 * Something to be paid for.
 *
 * @param id unique to the order
 * @param total the price in cents
 */
public record Order(String id, int total) {
    /** Returns the message that carries this order. Filters cannot read a body, so the total is also a property. */
    public ServiceBusMessage toMessage() {
        return ServiceBusMessage.ofJson(this).toBuilder()
                .messageId(id)
                .applicationProperty("total", total)
                .build();
    }
}
