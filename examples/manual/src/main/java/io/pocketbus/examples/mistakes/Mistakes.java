package io.pocketbus.examples.mistakes;

import java.io.PrintStream;
import java.util.List;
import java.util.stream.Stream;

/** Plays the classic Service Bus mistakes, each followed by its fix. */
public final class Mistakes {
    private static final List<Mistake> ALL = List.of(
            new ClosingBeforeSettling(),
            new SlowHandler(),
            new TimeToLiveCeiling(),
            new SilentExpiry(),
            new PrefetchAndDelete(),
            new RuleBesideDefault(),
            new RandomMessageIds(),
            new LostForward());

    private Mistakes() {}

    /** Plays the mistakes named, or all of them if given {@code all} or nothing. */
    public static void main(String[] args) {
        List<Mistake> chosen = args.length == 0 || args[0].equals("all")
                ? ALL
                : Stream.of(args).map(Mistakes::named).toList();
        chosen.forEach(mistake -> play(mistake, System.out));
    }

    static Mistake named(String name) {
        return ALL.stream()
                .filter(mistake -> mistake.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("No mistake is called " + name + ". Choose from "
                        + ALL.stream().map(Mistake::name).toList() + "."));
    }

    static void play(Mistake mistake, PrintStream out) {
        out.println("== " + mistake.name() + " ==");
        out.println("The mistake");
        try (Stage stage = new Stage(out)) {
            mistake.wrong(stage);
        }
        out.println("The fix");
        try (Stage stage = new Stage(out)) {
            mistake.right(stage);
        }
        out.println();
    }
}
