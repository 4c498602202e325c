/**
 * Decides which subscriptions of a topic get a copy of a message.
 *
 * <p>A rule is checked and parsed once, as a {@link io.pocketbus.core.rules.CompiledRule}. Each topic keeps its rules
 * in a {@link io.pocketbus.core.rules.RuleIndex}, which hands out the copies. Nothing here knows how they are stored.
 */
@NullMarked
package io.pocketbus.core.rules;

import org.jspecify.annotations.NullMarked;
