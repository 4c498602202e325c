package io.pocketbus.test.report;

import io.pocketbus.core.Adapters;
import io.pocketbus.core.BrokerEvent;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.faults.FaultInjector;
import io.pocketbus.core.faults.PlannedFault;
import io.pocketbus.core.hooks.Hooks;
import java.util.ArrayList;
import java.util.List;

/** The ways in which a test that has passed may still have proved nothing. */
public final class FinalChecks {
    static final String WAIT_MISSED_A_DEADLINE = "A blocking receive waited in vain while virtual time stood still. On"
            + " real time a deadline, such as a scheduled time or a lock's end, would have passed meanwhile. Call advance"
            + " before the receive, or give it a shorter wait.";

    private FinalChecks() {}

    /** Returns a failure for each that applies. */
    public static List<AssertionError> of(Pocketbus bus, Hooks hooks, Incidents incidents, boolean dialectNamed) {
        List<AssertionError> failures = new ArrayList<>(incidents.failedAssertions());
        if (hooks.interceptor() instanceof FaultInjector faults) {
            for (PlannedFault fault : faults.pending()) {
                failures.add(new AssertionError("A planned fault never struck: " + fault + ". So the test has not tried"
                        + " what it meant to. If that is expected, call faults.clear()."));
            }
        }
        if (hooks.idleness().waitMissedADeadline()) {
            failures.add(new AssertionError(WAIT_MISSED_A_DEADLINE));
        }
        if (!dialectNamed && !Adapters.isDialectNamed(bus)) {
            for (BrokerEvent event : Adapters.dialectCasesMet(bus)) {
                failures.add(new AssertionError("The test met a case in which Azure's documentation and reports of the"
                        + " live service differ, at '" + event.entityPath() + "': " + event.detail() + ". Choose with"
                        + " @PocketbusTest(dialect = Dialect.OBSERVED) for the live service, or Dialect.DOCUMENTED."));
            }
        }
        return failures;
    }
}
