/** How a connection string leads to a namespace in this JVM. */
@NullMarked
package io.pocketbus.core.discovery;

import org.jspecify.annotations.NullMarked;
