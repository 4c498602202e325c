/** Real and virtual time. A point in time is a count of nanoseconds from the clock's origin. */
@NullMarked
package io.pocketbus.core.time;

import org.jspecify.annotations.NullMarked;
