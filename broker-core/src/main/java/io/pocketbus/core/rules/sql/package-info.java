/**
 * The SQL of subscription rules.
 *
 * <p>Text is read once: {@code Lexer} and {@code Parser} turn it into a tree of {@code Predicate} and {@code Expression}
 * nodes, which evaluate themselves against a {@code Scope}. What the operators mean is in {@code Comparison},
 * {@code Arithmetic}, {@code LikePattern} and {@code Conversion}; it follows C#, as Azure does, and not ANSI SQL.
 */
@NullMarked
package io.pocketbus.core.rules.sql;

import org.jspecify.annotations.NullMarked;
