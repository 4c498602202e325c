/**
 * What an operation has at hand, gathered in a {@link io.pocketbus.core.runtime.Context}: the lock, the time, timers,
 * events and the memory account. It knows no entity or stored message. It may touch {@code policy}, {@code memory},
 * {@code time} and {@code collect}.
 */
@NullMarked
package io.pocketbus.core.runtime;

import org.jspecify.annotations.NullMarked;
