/** Turns a connection string or a credential into the SDK's builders, and those into a connection. */
@NullMarked
package io.pocketbus.azure.connection;

import org.jspecify.annotations.NullMarked;
