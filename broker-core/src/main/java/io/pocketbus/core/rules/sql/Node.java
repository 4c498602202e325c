package io.pocketbus.core.rules.sql;

/** A part of a parsed rule. Immutable, so one rule can be evaluated on many threads. */
sealed interface Node permits Expression, Predicate {}
