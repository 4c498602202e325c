/**
 * Keeps a namespace in a directory, as a snapshot and a log of effects; {@code docs/storage-format.md}
 * gives the format.
 * {@link io.pocketbus.core.store.Store} is the way in. It touches only {@code journal} and {@code collect}, never the engine.
 */
@NullMarked
package io.pocketbus.core.store;

import org.jspecify.annotations.NullMarked;
