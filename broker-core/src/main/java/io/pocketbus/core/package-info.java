/**
 * A namespace in this JVM. Start at {@link io.pocketbus.core.Pocketbus}; beside it are virtual time, and the values in
 * which it tells of its messages and events.
 *
 * <p>{@code Pocketbus} puts the internal packages together, and may touch any of them. They use only the values here.
 */
@NullMarked
package io.pocketbus.core;

import org.jspecify.annotations.NullMarked;
