/** The faults that a test has planned, applied to calls on their way to the engine. */
@NullMarked
package io.pocketbus.test.faults;

import org.jspecify.annotations.NullMarked;
