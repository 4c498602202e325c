/**
 * What is known about particular client libraries, and the adjustments that they need. It uses no other package
 * of the endpoint.
 */
@NullMarked
package io.pocketbus.amqp.peers;

import org.jspecify.annotations.NullMarked;
