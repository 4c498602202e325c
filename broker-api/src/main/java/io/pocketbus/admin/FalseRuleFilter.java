package io.pocketbus.admin;

/** Selects no message. */
public final class FalseRuleFilter extends SqlRuleFilter {
    /** Creates the filter, whose condition is {@code 1=0}. */
    public FalseRuleFilter() {
        super("1=0");
    }
}
