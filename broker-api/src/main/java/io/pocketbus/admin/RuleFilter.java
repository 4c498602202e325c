package io.pocketbus.admin;

/** Decides which of a topic's messages a rule selects. A filter sees properties, never the body. */
public sealed interface RuleFilter permits SqlRuleFilter, CorrelationRuleFilter {}
