package io.pocketbus.proof.model;

import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.StorageAccess;
import io.pocketbus.core.VirtualTime;
import io.pocketbus.core.store.SimulatedDisk;
import io.pocketbus.core.store.Store;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/**
 * Runs random operations on a namespace with storage beside the model, and crashes a copy of its disk before every call
 * that storage makes. Now and then both are restarted and go on. {@code -Dstorage.trials} sets the length of the run.
 */
class CrashTest {
    private static final int TRIALS = Integer.getInteger("storage.trials", 4);
    private static final long FIRST_SEED = Long.getLong("model.seed", 0);
    private static final int TRIAL_LENGTH = 200;

    /** These reach the disk without anybody waiting for it, so returning from them acknowledges nothing. */
    private static final Set<String> UNACKNOWLEDGED =
            Set.of("startReceive", "acceptSession", "cancelCall", "closeReceiver", "dropConnection");

    private final Map<String, Integer> tally = new TreeMap<>();

    @Test
    @Timeout(value = 14, unit = TimeUnit.MINUTES)
    void aCrashAtAnyCallLeavesTheStateBeforeOrAfterTheOperation() {
        for (long seed = FIRST_SEED; seed < FIRST_SEED + TRIALS; seed++) {
            try (Run run = new Run(seed)) {
                run.all();
            } catch (Unspecified race) {
                count("trials cut short");
            }
        }
        if (System.getProperty("storage.trials") != null) {
            System.out.println(tally);
        }
        assertThat(tally)
                .containsKeys(
                        "write",
                        "sync",
                        "truncate",
                        "rename",
                        "delete",
                        "syncDirectory",
                        "left before",
                        "left after",
                        "restarts");
    }

    private void count(String what) {
        tally.merge(what, 1, Integer::sum);
    }

    private record Crash(String call, SimulatedDisk afterKill) {}

    private final class Run implements AutoCloseable {
        private final long seed;
        private final Dialect dialect;
        private final Random random;
        private final SimulatedDisk disk = new SimulatedDisk();
        private final Queue<Crash> crashes = new ConcurrentLinkedQueue<>();
        private final ModelBus model;
        private RealBus engine;
        private String doing = "opening";

        Run(long seed) {
            this.seed = seed;
            dialect = seed % 2 == 0 ? Dialect.DOCUMENTED : Dialect.OBSERVED;
            random = new Random(seed);
            model = new ModelBus(dialect, note -> {});
            disk.watch(call -> crashes.add(new Crash(call, disk.afterKill())));
            engine = open();
        }

        void all() {
            Operations operations = new Operations(new Dice(seed), model.namespace);
            for (int step = 0;
                    step < TRIAL_LENGTH && Lasting.of(model.namespace).size() < 150;
                    step++) {
                if (random.nextInt(40) == 0) {
                    doing = "a restart before step " + step;
                    restart();
                }
                Operation operation = operations.next();
                doing = "step " + step + ", " + operation;
                apply(operation);
            }
        }

        private void apply(Operation operation) {
            Set<String> before = Lasting.of(model.namespace);
            Object expected = operation.applyTo(model);
            model.advance(Duration.ZERO);
            Set<String> after = Lasting.of(model.namespace);
            assertThat(operation.applyTo(engine)).as(where()).isEqualTo(expected);
            boolean oneOperation = !operation.kind().equals("advance");
            if (oneOperation && !(expected instanceof Class) && !UNACKNOWLEDGED.contains(operation.kind())) {
                assertThat(read(disk.afterPowerCut(random)))
                        .as("acknowledged: " + where())
                        .isEqualTo(after);
            }
            settle();
            checkCrashes(oneOperation ? List.of(before, after) : null);

            // No two operations share an instant, or their deadlines would race.
            Duration tick = Duration.ofNanos(oneOperation ? 1_000 : 0);
            model.advance(tick);
            engine.advance(tick);
            settle();
            assertThat(engine.endedCalls()).as(where()).isEqualTo(model.endedCalls());
            checkCrashes(null);
        }

        private void restart() {
            Set<String> before = Lasting.of(model.namespace);
            model.restart();
            engine.close();
            engine = open();
            settle();
            checkCrashes(List.of(before, Lasting.of(model.namespace)));
            count("restarts");
        }

        /** Lets the engine notice its deadlines and finish writing. It must then be like the model, on disk too. */
        private void settle() {
            engine.advance(Duration.ZERO);
            assertThat(engine.contents()).as(where()).isEqualTo(model.contents());
            engine.advance(Duration.ZERO);
            assertThat(read(disk.afterPowerCut(random)))
                    .as("at rest: " + where())
                    .isEqualTo(Lasting.of(model.namespace));
        }

        /** @param allowed null where time has passed: each deadline is an operation, and the model shows only the last */
        private void checkCrashes(List<Set<String>> allowed) {
            for (Crash crash = crashes.poll(); crash != null; crash = crashes.poll()) {
                count(crash.call());
                List<SimulatedDisk> left =
                        new ArrayList<>(List.of(crash.afterKill().afterPowerCut(random)));
                SimulatedDisk killed = crash.afterKill();
                killed.watch(call -> left.add(killed.afterPowerCut(random)));
                Set<String> shown = read(killed);
                assertThat(read(killed.afterPowerCut(random)))
                        .as("what recovery shows is durable: " + where())
                        .isEqualTo(shown);

                // The power fails at this call, or after a kill here, at some call of the recovery.
                for (SimulatedDisk each :
                        List.of(left.get(0), left.get(random.nextInt(left.size())), killed.afterKill())) {
                    Set<String> state = read(each);
                    if (allowed != null) {
                        assertThat(allowed)
                                .as("a crash before " + crash.call() + " in " + where())
                                .contains(state);
                        count(
                                allowed.get(0).equals(allowed.get(1))
                                        ? "left the same"
                                        : state.equals(allowed.get(0)) ? "left before" : "left after");
                    }
                }
                StorageAccess.on(left.get(0), StorageAccess.TINY)
                        .dialect(dialect)
                        .time(VirtualTime.startingAt(model.namespace.now))
                        .build()
                        .close();
            }
        }

        private RealBus open() {
            return new RealBus(StorageAccess.on(disk, StorageAccess.TINY).dialect(dialect), model.namespace.now);
        }

        private Set<String> read(SimulatedDisk from) {
            Store store = Store.open(from, StorageAccess.TINY);
            store.close();
            return Lasting.of(store.recovered());
        }

        private String where() {
            return ("seed " + seed + ", " + doing).replace("%", "%%");
        }

        @Override
        public void close() {
            engine.close();
        }
    }
}
