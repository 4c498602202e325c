/**
 * What tiers and dialects allow: limits, legal names and settings, and dead-letter reasons. It holds no state of a
 * namespace, and touches no internal package but {@code text}.
 */
@NullMarked
package io.pocketbus.core.policy;

import org.jspecify.annotations.NullMarked;
