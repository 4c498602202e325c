/**
 * The SQL of subscription rules and of JMS message selectors.
 *
 * <p>Text is read once: {@code Lexer} and {@code Parser} turn it into a tree of {@code Predicate} and {@code Expression}
 * nodes, which evaluate themselves against a {@code PropertySource}. {@code RuleParser} and {@code SelectorParser} hold what is
 * particular to each language. What the operators mean is in {@code Comparison}, {@code Arithmetic}, {@code
 * LikePattern} and {@code Conversion}; it follows C#, as Azure does, and not ANSI SQL.
 *
 * <p>It may use broker-api's messages and exceptions, and nothing else of broker-core.
 */
@NullMarked
package io.pocketbus.core.rules.sql;

import org.jspecify.annotations.NullMarked;
