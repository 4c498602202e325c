/**
 * What the namespace tells of itself: the trace, listeners, the log and diagrams. It holds no broker rule. It may touch
 * the engine's {@code EventStream}, the reports of {@code runtime}, {@code policy} and {@code memory}; the diagram reads
 * the entities.
 */
@NullMarked
package io.pocketbus.core.trace;

import org.jspecify.annotations.NullMarked;
