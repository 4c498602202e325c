/** Each broker at its best, behind one interface. */
@NullMarked
package io.pocketbus.bench.contender;

import org.jspecify.annotations.NullMarked;
