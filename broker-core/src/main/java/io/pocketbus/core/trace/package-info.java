/** What the namespace tells of itself: the trace, listeners, the log and diagrams. It holds no broker rule. */
@NullMarked
package io.pocketbus.core.trace;

import org.jspecify.annotations.NullMarked;
