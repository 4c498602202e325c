/** Sockets and the one thread that serves them. It knows where a frame ends, and nothing of what it says. */
@NullMarked
package io.pocketbus.amqp.transport;

import org.jspecify.annotations.NullMarked;
