package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;

/** A parsed JMS message selector. It can be a subscription's filter, and evaluating it never fails. */
public final class Selector extends SqlFilter {

    /**
     * Parses a selector.
     *
     * @throws IllegalArgumentException if it is malformed, or uses what Service Bus does not support
     */
    public Selector(String text) {
        super(text, new SelectorParser(text).selector());
    }

    /** Tells whether the selector is true of the message. False and unknown both leave it unselected. */
    public boolean selects(ServiceBusMessage message) {
        return predicate().test(() -> message) == Truth.TRUE;
    }
}
