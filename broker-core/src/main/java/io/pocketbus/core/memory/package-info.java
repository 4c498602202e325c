/** The budget that turns a full heap into a refused send. */
@NullMarked
package io.pocketbus.core.memory;

import org.jspecify.annotations.NullMarked;
