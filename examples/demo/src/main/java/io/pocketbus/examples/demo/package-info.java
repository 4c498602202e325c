/** A narrated tour of queues, topics and sessions. Run {@link io.pocketbus.examples.demo.Demo}. */
@NullMarked
package io.pocketbus.examples.demo;

import org.jspecify.annotations.NullMarked;
