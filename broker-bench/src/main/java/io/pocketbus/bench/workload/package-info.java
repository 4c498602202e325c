/** Workloads that every contender runs. */
@NullMarked
package io.pocketbus.bench.workload;

import org.jspecify.annotations.NullMarked;
