/**
 * The way into a namespace: the SPI's connection, sender, receiver, transaction and administration, and the operations
 * that Azure does not offer. Each call is one of the {@link io.pocketbus.core.engine.Operations}, which checks who may
 * do what and leaves the rest to the packages below. It may touch {@code hooks}, {@code routing} and all that
 * lies under it.
 */
@NullMarked
package io.pocketbus.core.engine;

import org.jspecify.annotations.NullMarked;
