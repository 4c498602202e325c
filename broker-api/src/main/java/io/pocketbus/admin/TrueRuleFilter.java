package io.pocketbus.admin;

/** Selects every message. */
public final class TrueRuleFilter extends SqlRuleFilter {
    /** Creates the filter, whose condition is {@code 1=1}. */
    public TrueRuleFilter() {
        super("1=1");
    }
}
