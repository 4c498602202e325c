package io.pocketbus.examples.demo;

import io.pocketbus.core.VirtualTime;
import java.io.PrintStream;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/** Prints who did what, at the namespace's time. */
record Narrator(PrintStream out, VirtualTime time) {
    void scene(String title) {
        out.println();
        out.println(title);
        out.println("-".repeat(title.length()));
    }

    void say(String who, String what) {
        out.printf(Locale.ROOT, "%s  %-9s %s%n", clock(time.now()), who, what);
    }

    static String clock(Instant instant) {
        return DateTimeFormatter.ISO_LOCAL_TIME.format(instant.atZone(ZoneOffset.UTC));
    }
}
