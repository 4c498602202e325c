/** The standalone server, for programs in other languages. */
@NullMarked
package io.pocketbus.amqp.server;

import org.jspecify.annotations.NullMarked;
