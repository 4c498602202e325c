/** An order service. It depends on the clients alone, so it runs unchanged on Azure. */
@NullMarked
package io.pocketbus.examples.orders;

import org.jspecify.annotations.NullMarked;
