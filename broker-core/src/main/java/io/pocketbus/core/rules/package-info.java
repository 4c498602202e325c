/**
 * Decides which subscriptions of a topic get a copy of a message.
 *
 * <p>A rule is checked and parsed once, as a {@link io.pocketbus.core.rules.CompiledRule}. Each topic keeps its rules
 * in a {@link io.pocketbus.core.rules.RuleIndex}, which hands out the copies. Nothing here knows how they are stored:
 * it may use broker-api and {@link io.pocketbus.core.rules.sql}, and nothing else of broker-core.
 */
@NullMarked
package io.pocketbus.core.rules;

import org.jspecify.annotations.NullMarked;
