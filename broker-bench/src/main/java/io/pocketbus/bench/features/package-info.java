/** Every feature of a message, through every interface. */
@NullMarked
package io.pocketbus.bench.features;

import org.jspecify.annotations.NullMarked;
