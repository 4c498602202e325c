package io.pocketbus.core.rules.sql;

import io.pocketbus.ServiceBusMessage;

/** A parsed JMS message selector. It is immutable, and evaluating it never fails. */
public final class Selector {
    private final String text;
    private final Predicate predicate;

    /**
     * Parses a selector.
     *
     * @throws IllegalArgumentException if it is malformed, or uses what Service Bus does not support
     */
    public Selector(String text) {
        this.text = text;
        predicate = new SelectorParser(text).selector();
    }

    /** Returns the selector as it was written. */
    public String text() {
        return text;
    }

    /** Tells whether the selector is true of the message. False and unknown both leave it unselected. */
    public boolean selects(ServiceBusMessage message) {
        return predicate.test(() -> message) == Truth.TRUE;
    }
}
