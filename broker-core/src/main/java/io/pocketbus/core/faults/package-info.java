/** The faults that a test or the explorer has planned, applied to calls on their way to the engine. It may touch the hooks. */
@NullMarked
package io.pocketbus.core.faults;

import org.jspecify.annotations.NullMarked;
