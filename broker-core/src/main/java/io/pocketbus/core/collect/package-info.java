/** Collections whose costs the engine relies on. They know nothing of Service Bus, and touch no other package. */
@NullMarked
package io.pocketbus.core.collect;

import org.jspecify.annotations.NullMarked;
