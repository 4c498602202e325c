/**
 * The clients, messages, options and exceptions that an application uses. Start at {@link
 * io.pocketbus.ServiceBusClient}, which opens senders, receivers and processors.
 *
 * <p>A bad argument throws {@link IllegalArgumentException}, a closed handle {@link IllegalStateException}, and a
 * refusal by the broker a {@link io.pocketbus.ServiceBusException}. An absent value is null, and marked so.
 */
@NullMarked
package io.pocketbus;

import org.jspecify.annotations.NullMarked;
