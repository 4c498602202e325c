/** Serves a namespace to the official Azure SDKs. Start at {@code AmqpEndpoint}. */
@NullMarked
package io.pocketbus.amqp;

import org.jspecify.annotations.NullMarked;
