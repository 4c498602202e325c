package io.pocketbus.bench.measure;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** A child JVM, which answers with marked lines on its standard output. It is stopped when this JVM ends. */
public final class Jvm implements AutoCloseable {
    /** Sets answers apart from what a profiler or a library prints. */
    private static final String MARK = "answer: ";

    private final Process process;
    private final BufferedReader output;

    /**
     * Starts a main class.
     *
     * @param libraries parts of the paths of the class path entries that the child needs; it gets no others
     */
    public Jvm(List<String> options, List<String> libraries, String mainClass, String... arguments) throws IOException {
        this(commandLine(options, libraries, mainClass, arguments));
    }

    /** Starts {@code java} with exactly these arguments. */
    public Jvm(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(arguments);
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        output = process.inputReader();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    }

    /** Returns the arguments of {@code java} that start a main class with some of this JVM's libraries. */
    public static List<String> commandLine(
            List<String> options, List<String> libraries, String mainClass, String... arguments) {
        List<String> command = new ArrayList<>(options);
        command.addAll(List.of("-cp", classPath(libraries), mainClass));
        command.addAll(List.of(arguments));
        return command;
    }

    /** Called in the child, which a broker's threads would keep alive after its main thread had failed. */
    public static void exitOnFailure() {
        // Not a lambda: the first one in a JVM is slow, and a cold start should pay for its own.
        Thread.currentThread().setUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override
            public void uncaughtException(Thread thread, Throwable failure) {
                thread.getThreadGroup().uncaughtException(thread, failure);
                System.exit(1);
            }
        });
    }

    /** Called in the child. */
    public static void answer(Object value) {
        System.out.println(MARK + value);
    }

    public String nextAnswer() throws IOException {
        return nextLineWith(MARK).substring(MARK.length());
    }

    /** Waits for a line that contains the text, and returns it from there on. */
    public String nextLineWith(String text) throws IOException {
        for (String line = output.readLine(); line != null; line = output.readLine()) {
            if (line.contains(text)) {
                return line.substring(line.indexOf(text));
            }
        }
        throw new IOException("The child JVM ended without an answer; its error is printed above.");
    }

    public Duration processorTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Asks {@code ps}, since Java has no way to tell. */
    public long residentBytes() throws IOException {
        Process ps = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid())).start();
        return 1024 * Long.parseLong(ps.inputReader().readLine().strip());
    }

    /** Lets the child end by itself, so that a profiler in it can write its recording. */
    public void awaitExit() throws InterruptedException {
        process.waitFor();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }

    private static String classPath(List<String> libraries) {
        List<String> entries = List.of(System.getProperty("java.class.path").split(File.pathSeparator, -1));
        return String.join(
                File.pathSeparator,
                entries.stream()
                        .filter(entry -> libraries.stream().anyMatch(entry::contains))
                        .toList());
    }
}
