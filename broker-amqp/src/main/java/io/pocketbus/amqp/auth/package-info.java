/** Shared access signatures, which guard both AMQP and HTTP. */
@NullMarked
package io.pocketbus.amqp.auth;

import org.jspecify.annotations.NullMarked;
