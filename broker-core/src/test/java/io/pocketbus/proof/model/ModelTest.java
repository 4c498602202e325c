package io.pocketbus.proof.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** {@code -Dmodel.operations} sets the length of the run, and {@code -Dmodel.seed} its first seed. */
class ModelTest {
    static final long OPERATIONS = Long.getLong("model.operations", 20_000);
    static final long FIRST_SEED = Long.getLong("model.seed", 0);

    private static final int TRIAL_LENGTH = 400;

    private static final List<String> FALLIBLE = List.of(
            "create",
            "update",
            "delete",
            "createRule",
            "updateRule",
            "deleteRule",
            "acceptSession",
            "receive",
            "startReceive",
            "receiveDeferred",
            "peek",
            "renewLock",
            "renewSession",
            "getState",
            "listSessions",
            "commit",
            "rollBack",
            "purge",
            "resubmit");
    private static final List<String> TRANSACTIONAL = List.of(
            "send",
            "schedule",
            "cancelScheduled",
            "setState",
            "settle COMPLETE",
            "settle ABANDON",
            "settle DEFER",
            "settle DEAD_LETTER");
    private static final List<String> INFALLIBLE =
            List.of("openReceiver", "closeReceiver", "cancelCall", "begin", "dropConnection", "reset", "advance");
    private static final List<String> CONSEQUENCES = List.of(
            "activation",
            "duplicate dropped",
            "expiry",
            "expiry with the session",
            "expiry while a call waits",
            "lock expiry",
            "session lock expiry",
            "transaction time-out",
            "wait time-out",
            "idle deletion",
            "forward",
            "dead letter forwarded",
            "dead letter waits",
            "send-via",
            "failed send-via",
            "dead letter: MaxDeliveryCountExceeded",
            "dead letter: TTLExpiredException",
            "dead letter: FilterException",
            "dead letter: RuleActionException",
            "dead letter: MaxTransferHopCountExceeded",
            "dead letter: Maximum transfer hop count is exceeded.",
            "dead letter: Session ID is null",
            "dead letter: Session id is null.");

    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void theEngineAgreesWithTheModelOnEveryKindOfOperation() {
        Map<String, Integer> tally = runTrials();

        List<String> fallible = new ArrayList<>(FALLIBLE);
        TRANSACTIONAL.forEach(kind -> fallible.addAll(List.of(kind, kind + " in a transaction")));
        assertThat(tally.keySet())
                .containsAll(Stream.concat(fallible.stream(), INFALLIBLE.stream())
                        .map(kind -> kind + " succeeds")
                        .toList())
                .containsAll(fallible.stream().map(kind -> kind + " fails").toList())
                .containsAll(CONSEQUENCES);
    }

    /** Returns how often each kind of thing happened. */
    static Map<String, Integer> runTrials() {
        Map<String, Integer> tally = new TreeMap<>();
        long agreed = 0;
        for (long seed = FIRST_SEED; agreed < OPERATIONS; seed++) {
            agreed += Trial.run(seed, TRIAL_LENGTH, note -> tally.merge(note, 1, Integer::sum));
            tally.merge("trials", 1, Integer::sum);
        }
        if (System.getProperty("model.operations") != null) {
            tally.forEach((note, count) -> System.out.println(count + "\t" + note));
            System.out.println(agreed + "\toperations agreed");
        }
        return tally;
    }
}
