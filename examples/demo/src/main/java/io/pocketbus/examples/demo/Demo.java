package io.pocketbus.examples.demo;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.VirtualTime;
import java.io.PrintStream;
import java.time.Instant;

/** A morning at a small shop, on virtual time: minutes pass, and nothing sleeps. */
public final class Demo {
    private Demo() {}

    /** Plays the three scenes. */
    public static void main(String[] args) {
        run(System.out);
    }

    static void run(PrintStream out) {
        VirtualTime time = VirtualTime.startingAt(Instant.parse("2030-01-07T09:00:00Z"));
        Narrator narrator = new Narrator(out, time);
        try (Pocketbus bus = Pocketbus.builder().name("shop").time(time).build()) {
            new CompetingWorkers(bus, time, narrator).play();
            new FilteredFanOut(bus, narrator).play();
            new OrderedSessions(bus, narrator).play();
        }
    }
}
