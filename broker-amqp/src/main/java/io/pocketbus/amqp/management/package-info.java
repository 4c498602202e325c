/**
 * Requests and replies: the {@code $cbs} node, and the {@code $management} node of each entity. They translate to the
 * SPI, and hold no broker rule. They use {@code links} and what that uses. Confined to the I/O thread.
 */
@NullMarked
package io.pocketbus.amqp.management;

import org.jspecify.annotations.NullMarked;
