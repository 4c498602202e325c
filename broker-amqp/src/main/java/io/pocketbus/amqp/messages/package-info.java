/**
 * Messages, values and times, between the wire and the library's types. It uses {@code peers}, and knows nothing of
 * links or sockets.
 */
@NullMarked
package io.pocketbus.amqp.messages;

import org.jspecify.annotations.NullMarked;
