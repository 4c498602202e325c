/** Links to entities and to the transaction coordinator, translated to the SPI. Confined to the I/O thread. */
@NullMarked
package io.pocketbus.amqp.links;

import org.jspecify.annotations.NullMarked;
