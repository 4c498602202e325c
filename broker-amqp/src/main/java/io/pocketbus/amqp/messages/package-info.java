/** Messages and values, between the wire and the library's types. */
@NullMarked
package io.pocketbus.amqp.messages;

import org.jspecify.annotations.NullMarked;
