/**
 * What the explorer needs of a namespace beyond {@code Pocketbus}: an interface, which the engine implements, and the
 * values that it returns. It uses nothing of the engine, and is no API for applications.
 */
@NullMarked
package io.pocketbus.core.inspect;

import org.jspecify.annotations.NullMarked;
