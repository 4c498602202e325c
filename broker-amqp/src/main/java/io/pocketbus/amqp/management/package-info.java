/** Requests and replies: the {@code $cbs} node and the {@code $management} node of each entity. */
@NullMarked
package io.pocketbus.amqp.management;

import org.jspecify.annotations.NullMarked;
