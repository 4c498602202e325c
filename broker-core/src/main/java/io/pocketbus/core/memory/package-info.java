/** The budget that turns a full heap into a refused send, and the estimates charged to it. It touches no other package. */
@NullMarked
package io.pocketbus.core.memory;

import org.jspecify.annotations.NullMarked;
