/**
 * Sockets and the one thread that serves them: TLS, WebSocket, and where an AMQP frame or an HTTP request ends. It knows
 * nothing of what they say. This is the only package that touches Netty.
 */
@NullMarked
package io.pocketbus.amqp.transport;

import org.jspecify.annotations.NullMarked;
