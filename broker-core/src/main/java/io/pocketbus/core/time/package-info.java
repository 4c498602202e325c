/** Real and virtual time. A point in time is a count of nanoseconds from the clock's origin.
 * It also knows which work is running, so that virtual time and tests can wait for it. It touches only the SPI. */
@NullMarked
package io.pocketbus.core.time;

import org.jspecify.annotations.NullMarked;
