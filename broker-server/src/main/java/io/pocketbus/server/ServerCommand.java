package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.Tier;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The server's command line. It starts the server, or explains in one line why it cannot. */
final class ServerCommand {
    private static final int COULD_NOT_START = 1;
    private static final int BAD_OPTION = 2;

    /** The server that was started, or else the status for the process to exit with. */
    record Outcome(@Nullable Server server, int status) {}

    private final Map<String, String> environment;
    private final PrintStream out;
    private final PrintStream err;

    ServerCommand(Map<String, String> environment, PrintStream out, PrintStream err) {
        this.environment = environment;
        this.out = out;
        this.err = err;
    }

    Outcome run(String... commandLine) {
        try {
            Arguments arguments = new Arguments(commandLine);
            if (arguments.has(ServerOption.HELP)) {
                printHelp(arguments);
            } else if (arguments.has(ServerOption.VERSION)) {
                String version = ServerCommand.class.getPackage().getImplementationVersion();
                out.println("Pocketbus " + Objects.requireNonNullElse(version, "(not packaged)"));
            } else {
                return new Outcome(start(arguments), 0);
            }
            return new Outcome(null, 0);
        } catch (Arguments.Mistake e) {
            return explain(e, BAD_OPTION);
        } catch (IllegalArgumentException | IOException | UncheckedIOException | StorageException e) {
            return explain(e, COULD_NOT_START);
        }
    }

    private void printHelp(Arguments arguments) throws IOException {
        out.println("Usage: pocketbus [OPTIONS]");
        out.println("Serves a Service Bus namespace to the Azure SDKs, and prints its connection string when ready.");
        out.println();
        arguments.printOptions(out);
    }

    private Server start(Arguments arguments) {
        EndpointOptions network = new EndpointOptions(arguments, environment);
        ExplorerOptions explorer = new ExplorerOptions(arguments);
        Pocketbus.Builder namespace = namespace(arguments);
        explorer.prepare(namespace);
        Pocketbus bus = namespace.build();
        try {
            AmqpEndpoint.Builder builder = network.builder(bus);
            explorer.start(bus, builder, network);
            AmqpEndpoint endpoint = builder.start();
            return new Server(
                    bus, endpoint, explorer, network.announce(endpoint), explorer.announce(endpoint, network));
        } catch (RuntimeException e) {
            explorer.close();
            bus.close();
            throw e;
        }
    }

    private static Pocketbus.Builder namespace(Arguments arguments) {
        Pocketbus.Builder namespace = Pocketbus.builder()
                .tier(arguments.choice(ServerOption.TIER, Tier.STANDARD))
                .dialect(arguments.choice(ServerOption.DIALECT, Dialect.OBSERVED));
        Path data = arguments.path(ServerOption.DATA);
        if (data != null) {
            namespace.storage(data);
        }
        Path config = arguments.path(ServerOption.CONFIG);
        if (config != null) {
            namespace.config(config);
        }
        return namespace;
    }

    private Outcome explain(Exception problem, int status) {
        err.println("pocketbus: " + String.valueOf(problem.getMessage()).replaceAll("[\\p{Cc}\\u2028\\u2029]+ *", " "));
        return new Outcome(null, status);
    }
}
