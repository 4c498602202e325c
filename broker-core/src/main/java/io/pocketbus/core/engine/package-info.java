/** The broker's rules. Everything here is guarded by its namespace's one lock; {@link io.pocketbus.core.engine.Broker} is the way in. */
@NullMarked
package io.pocketbus.core.engine;

import org.jspecify.annotations.NullMarked;
