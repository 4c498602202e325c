/** The Pocketbus clients on Azure Service Bus. A connection string needs nothing from here but the dependency. */
@NullMarked
package io.pocketbus.azure;

import org.jspecify.annotations.NullMarked;
