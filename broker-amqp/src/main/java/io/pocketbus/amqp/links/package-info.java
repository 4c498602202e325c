/**
 * Links to entities and to the transaction coordinator. They translate attaches, transfers and dispositions to the
 * SPI, and hold no broker rule. They use {@code context} and what that uses. Confined to the I/O thread.
 */
@NullMarked
package io.pocketbus.amqp.links;

import org.jspecify.annotations.NullMarked;
