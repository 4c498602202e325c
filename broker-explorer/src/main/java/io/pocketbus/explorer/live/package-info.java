/** The latest messages with their fates, folded from the namespace's trace. It knows nothing of HTTP or JSON. */
@NullMarked
package io.pocketbus.explorer.live;

import org.jspecify.annotations.NullMarked;
