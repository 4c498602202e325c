/**
 * The server's side of AMQP 1.0 itself: SASL, and a connection's sessions, links, credit and deliveries. It knows
 * nothing of Service Bus, and uses {@code transport} and the values of {@code messages}. Confined to the I/O thread.
 *
 * <p>protonj2 decodes the performatives. Its state machine is not used, since it refuses what Microsoft's clients send
 * and Azure takes (WIRE-37), and withholds what they need (WIRE-33, WIRE-36). Being only a server keeps ours small: the
 * client begins everything, so each session and link answers under the client's own channel and handle.
 */
@NullMarked
package io.pocketbus.amqp.protocol;

import org.jspecify.annotations.NullMarked;
