/** Senders, receivers, sessions and transactions over the SDK's asynchronous clients. */
@NullMarked
package io.pocketbus.azure.links;

import org.jspecify.annotations.NullMarked;
