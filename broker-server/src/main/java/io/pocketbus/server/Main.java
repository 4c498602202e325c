package io.pocketbus.server;

import picocli.CommandLine;

/** Runs the standalone server until the process is told to stop. */
public final class Main {
    private Main() {}

    /** Exits with 0 when stopped, with 1 if the server could not start and with 2 for a bad option. */
    public static void main(String[] args) throws InterruptedException {
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.defaultLogLevel", "warn");
        // Spares picocli from loading classes for converters that no option uses.
        System.setProperty("picocli.converters.excludes", "java.sql.*,java.time.*");

        ServerCommand command = new ServerCommand(System.getenv());
        CommandLine commandLine = command.commandLine();
        int status = commandLine.execute(args);
        Server server = commandLine.getExecutionResult();
        if (server == null) {
            System.exit(status);
            return;
        }
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(server), "pocketbus-shutdown"));
        System.out.println(server.announcement());
        Thread.currentThread().join();
    }

    private static void stop(Server server) {
        server.close();
        // The JVM would report SIGTERM as 143, which service managers take for a failure.
        Runtime.getRuntime().halt(0);
    }
}
