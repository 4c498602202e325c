/**
 * The one table from the broker's exceptions to AMQP conditions and HTTP status codes. It uses no other package of
 * the endpoint.
 */
@NullMarked
package io.pocketbus.amqp.errors;

import org.jspecify.annotations.NullMarked;
