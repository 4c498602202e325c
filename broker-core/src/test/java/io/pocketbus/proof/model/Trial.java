package io.pocketbus.proof.model;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One fresh namespace and one fresh model, kept in step. */
final class Trial implements AutoCloseable {
    /** A fan-out that feeds itself multiplies messages, which makes the model slow and shows nothing new. */
    private static final int MOST_MESSAGES = 400;

    private final RealBus engine;
    private final ModelBus model;
    private final Consumer<String> notes;
    private final Map<Integer, String> callKinds = new HashMap<>();

    private Trial(Dialect dialect, Consumer<String> notes) {
        engine = new RealBus(Pocketbus.builder().dialect(dialect), Bus.START);
        model = new ModelBus(dialect, notes);
        this.notes = notes;
    }

    /** Runs up to so many operations and returns how many agreed, or throws with a shrunk list that does not. */
    static int run(long seed, int length, Consumer<String> notes) {
        Dialect dialect = seed % 2 == 0 ? Dialect.DOCUMENTED : Dialect.OBSERVED;
        List<Operation> done = new ArrayList<>();
        try (Trial trial = new Trial(dialect, notes)) {
            Operations operations = new Operations(new Dice(seed), trial.model.namespace);
            while (done.size() < length && trial.messageCount() < MOST_MESSAGES) {
                done.add(operations.next());
                trial.step(done.get(done.size() - 1));
            }
            trial.finish();
            return done.size();
        } catch (Unspecified race) {
            notes.accept("trial cut short: " + race.getMessage());
            return done.size() - 1;
        } catch (AssertionError disagreement) {
            List<Operation> least = shrink(dialect, done);
            throw new AssertionError(
                    "Seed " + seed + " (" + dialect + ") fails after " + done.size() + " operations, which shrink to "
                            + least.size() + ":\n"
                            + least.stream()
                                    .map(operation -> "  " + operation + "\n")
                                    .collect(Collectors.joining())
                            + replay(dialect, least).orElse("(which do not fail again) " + disagreement.getMessage()),
                    disagreement);
        }
    }

    @Override
    public void close() {
        engine.close();
    }

    /** Leaves out ever smaller runs of operations for as long as the rest still disagree. */
    private static List<Operation> shrink(Dialect dialect, List<Operation> failing) {
        List<Operation> least = failing;
        for (int run = Math.max(1, failing.size() / 2); run > 0; run /= 2) {
            for (int end = least.size(); end > 0; end -= run) {
                List<Operation> fewer = new ArrayList<>(least);
                fewer.subList(Math.max(0, end - run), end).clear();
                least = replay(dialect, fewer).isPresent() ? fewer : least;
            }
        }
        return least.size() < failing.size() ? shrink(dialect, least) : least;
    }

    private static Optional<String> replay(Dialect dialect, List<Operation> operations) {
        try (Trial trial = new Trial(dialect, note -> {})) {
            operations.forEach(trial::step);
            trial.finish();
            return Optional.empty();
        } catch (Unspecified race) {
            return Optional.empty();
        } catch (AssertionError disagreement) {
            return Optional.of(disagreement.getMessage());
        }
    }

    private void step(Operation operation) {
        String kind = operation.kind();
        Object expected = operation.applyTo(model);
        compare("the result", expected, operation.applyTo(engine));
        if (expected.equals(Operation.DONE) && (kind.equals("startReceive") || kind.equals("acceptSession"))) {
            callKinds.put((Integer) operation.arguments().get(0), kind);
        } else {
            note(kind, expected);
        }

        // No two operations share an instant, or their deadlines would race.
        Duration tick = Duration.ofNanos(kind.equals("advance") ? 0 : 1_000);
        model.advance(tick);
        engine.advance(tick);

        Map<Integer, Object> ended = model.endedCalls();
        compare("the calls that ended", ended, engine.endedCalls());
        ended.forEach((number, outcome) -> note(callKinds.remove(number), outcome));
        compareContents();
    }

    private void compareContents() {
        Map<String, List<?>> contents = model.contents();
        Map<String, List<?>> actual = engine.contents();
        compare("the entities", contents.keySet(), actual.keySet());
        contents.forEach((path, held) -> compare(path, held, actual.get(path)));
    }

    private void finish() {
        compareContents();
        compare("the memory in use once everything is deleted", 0L, engine.memoryLeftWhenEmpty());
    }

    private int messageCount() {
        return model.namespace.stores().stream()
                .mapToInt(store -> store.messages.size())
                .sum();
    }

    private void note(String kind, Object outcome) {
        notes.accept(kind + (outcome instanceof Class ? " fails" : " succeeds"));
        if (outcome instanceof Class<?> failure) {
            notes.accept(failure.getSimpleName());
        }
    }

    private static void compare(String what, Object expected, Object actual) {
        if (!expected.equals(actual)) {
            throw new AssertionError("They disagree on " + what + "\n  model:  " + expected + "\n  engine: " + actual);
        }
    }
}
