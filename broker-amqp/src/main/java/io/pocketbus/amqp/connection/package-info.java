/** One client's AMQP connection: the handshake, and which kind of link serves which address. */
@NullMarked
package io.pocketbus.amqp.connection;

import org.jspecify.annotations.NullMarked;
