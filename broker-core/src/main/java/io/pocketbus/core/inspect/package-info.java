/**
 * Looking into a namespace, for the explorer and {@code Pocketbus}: the {@link io.pocketbus.core.inspect.Inspector} and
 * the values that it returns. It holds no broker rule, may touch the engine, and is no API for applications.
 */
@NullMarked
package io.pocketbus.core.inspect;

import org.jspecify.annotations.NullMarked;
