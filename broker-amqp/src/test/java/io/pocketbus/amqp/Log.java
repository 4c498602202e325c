package io.pocketbus.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;

/** What is logged while it is open. The tests' logger writes to standard error. */
public final class Log implements AutoCloseable {
    private final PrintStream original = System.err;
    private final ByteArrayOutputStream text = new ByteArrayOutputStream();

    public Log() {
        System.setErr(new PrintStream(text, true, UTF_8));
    }

    /** Returns the lines of Pocketbus's own loggers that contain the words. */
    public List<String> lines(String containing) {
        return text.toString(UTF_8)
                .lines()
                .filter(line -> line.startsWith("[pocketbus-") && line.contains(containing))
                .toList();
    }

    /** Fails if Pocketbus has logged an exception, which it does only for what no client should be able to cause. */
    public void requireNoFailure() {
        if (lines("").stream().anyMatch(line -> line.matches(".*(after a failure|unexpectedly|Could not).*"))) {
            throw new AssertionError(text.toString(UTF_8));
        }
    }

    @Override
    public void close() {
        System.setErr(original);
    }
}
