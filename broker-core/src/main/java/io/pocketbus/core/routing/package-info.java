/**
 * A message's way into and between entities: {@link io.pocketbus.core.routing.Admission} lets it in, the {@link
 * io.pocketbus.core.routing.Router} takes it to a queue or through a topic's rules, and forwarding and resubmission move
 * it on. It may touch {@code entity} and what that may touch. It knows no connection or link.
 */
@NullMarked
package io.pocketbus.core.routing;

import org.jspecify.annotations.NullMarked;
