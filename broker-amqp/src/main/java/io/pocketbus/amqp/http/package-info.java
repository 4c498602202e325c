/**
 * Service Bus over HTTP: the Atom API that administration clients call, the REST operations on messages, and a health
 * check. It translates to the SPI, holds no broker rule, and touches no socket.
 */
@NullMarked
package io.pocketbus.amqp.http;

import org.jspecify.annotations.NullMarked;
