package io.pocketbus.proof.concurrency;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/** The threads of a soak, each of which repeats a step. Whatever one throws is a fault. */
public final class Crew {
    private static final Duration PATIENCE = Duration.ofSeconds(40);

    private final Findings findings;
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean over;

    public Crew(Findings findings) {
        this.findings = findings;
    }

    public void repeat(String name, Runnable step) {
        Runnable work = () -> {
            while (!over) {
                step.run();
                Thread.interrupted();
            }
        };
        Thread thread = new Thread(work, "soak-" + name + "-" + threads.size());
        thread.setDaemon(true);
        thread.setUncaughtExceptionHandler((failed, failure) -> findings.fault(failure));
        threads.add(thread);
    }

    /** Runs the threads until the goal is reached or a fault is found. It is one if the progress stands still. */
    public void runUntil(BooleanSupplier goal, LongSupplier progress) throws InterruptedException {
        try {
            threads.forEach(Thread::start);
            awaitGoal(goal, progress);
        } finally {
            stop();
        }
        findings.requireNoFault();
    }

    /** Interrupts one of the threads that were added first. */
    void interruptOneOf(int count) {
        threads.get(Chance.between(0, count - 1)).interrupt();
    }

    private void awaitGoal(BooleanSupplier goal, LongSupplier progress) throws InterruptedException {
        long seen = -1;
        long giveUpAt = 0;
        while (!goal.getAsBoolean() && !findings.hasFault()) {
            if (seen != progress.getAsLong()) {
                seen = progress.getAsLong();
                giveUpAt = System.nanoTime() + PATIENCE.toNanos();
            } else if (System.nanoTime() > giveUpAt) {
                findings.fault("The soak stands still, as it does when a message is lost or a lock never ends.");
            }
            Thread.sleep(20);
        }
    }

    private void stop() throws InterruptedException {
        over = true;
        for (Thread thread : threads) {
            thread.join(PATIENCE.toMillis());
            if (thread.isAlive()) {
                AssertionError hang = new AssertionError(thread.getName() + " hangs.");
                hang.setStackTrace(thread.getStackTrace());
                findings.fault(hang);
            }
        }
    }
}
