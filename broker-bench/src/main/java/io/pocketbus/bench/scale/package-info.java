/** Workloads that compare Pocketbus with itself: on more data, or through another interface. */
@NullMarked
package io.pocketbus.bench.scale;

import org.jspecify.annotations.NullMarked;
