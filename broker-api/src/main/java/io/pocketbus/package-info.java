/**
 * The clients, messages, options and exceptions that an application uses. Start at {@link
 * io.pocketbus.ServiceBusClient}, which opens senders, receivers and processors.
 *
 * <p>A bad argument throws {@link IllegalArgumentException}, a closed handle {@link io.pocketbus.ClosedException}, and a
 * refusal by the broker a {@link io.pocketbus.ServiceBusException}. An absent value is null, and marked so.
 *
 * <p>These classes hold only the state of their handles. Every broker rule lies behind {@link io.pocketbus.spi}, which
 * is all that they know of a back end.
 */
@NullMarked
package io.pocketbus;

import org.jspecify.annotations.NullMarked;
