/** How a connection string leads to a namespace in this JVM. It touches no other internal package. */
@NullMarked
package io.pocketbus.core.discovery;

import org.jspecify.annotations.NullMarked;
