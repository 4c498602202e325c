/** What every workload needs: rounds, a check of what arrived, and child JVMs. */
@NullMarked
package io.pocketbus.bench.measure;

import org.jspecify.annotations.NullMarked;
