package io.pocketbus.core.rules;

import io.pocketbus.ServiceBusMessage;

/** Takes the copies that a topic's rules make for its subscriptions, of type {@code S}. */
public interface Copies<S> {
    /** A rule selected the message. Without an action, the copy is the very message that was routed. */
    void deliver(S subscription, ServiceBusMessage copy, CompiledRule rule);

    /** A rule could not be evaluated; its copy is to be dead-lettered with this reason, or dropped (RUL-10). */
    void fail(S subscription, ServiceBusMessage copy, CompiledRule rule, String reason, String description);
}
