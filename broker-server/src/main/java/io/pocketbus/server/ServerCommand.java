package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.StorageException;
import io.pocketbus.core.Tier;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The server's command line. Calling it starts the server. */
@Command(
        name = "pocketbus",
        description = "Serves a Service Bus namespace to the Azure SDKs, and prints its connection string when ready.",
        mixinStandardHelpOptions = true,
        versionProvider = ServerCommand.Version.class,
        abbreviateSynopsis = true,
        sortOptions = false)
final class ServerCommand implements Callable<Server> {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Entities to create, in the emulator's Config.json format.")
    @Nullable
    Path config;

    @Option(
            names = "--data",
            paramLabel = "DIR",
            description = "Keep entities and messages here, so that they survive a restart. Default: in memory.")
    @Nullable
    Path data;

    @Mixin
    final EndpointOptions endpointOptions;

    @Mixin
    final ExplorerOptions explorerOptions = new ExplorerOptions();

    @Option(names = "--tier", paramLabel = "TIER", description = "basic, standard or premium. Default: standard.")
    Tier tier = Tier.STANDARD;

    @Option(
            names = "--dialect",
            paramLabel = "DIALECT",
            description =
                    "Where Azure's documentation and reports of the live service differ: documented or observed. Default: observed.")
    Dialect dialect = Dialect.OBSERVED;

    ServerCommand(Map<String, String> environment) {
        endpointOptions = new EndpointOptions(environment);
    }

    /** Returns a parser for this command, which explains a user's mistake in one line. */
    CommandLine commandLine() {
        return new CommandLine(this)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(
                        (e, args) -> explain(e.getCommandLine(), problemOf(e) + ". See --help.", ExitCode.USAGE))
                .setExecutionExceptionHandler((e, commandLine, parsed) -> {
                    if (e instanceof IllegalArgumentException
                            || e instanceof UncheckedIOException
                            || e instanceof StorageException) {
                        return explain(commandLine, String.valueOf(e.getMessage()), ExitCode.SOFTWARE);
                    }
                    throw e;
                });
    }

    @Override
    public Server call() {
        Pocketbus.Builder namespace = Pocketbus.builder().tier(tier).dialect(dialect);
        if (config != null) {
            namespace.config(config);
        }
        if (data != null) {
            namespace.storage(data);
        }
        explorerOptions.prepare(namespace);
        Pocketbus bus = namespace.build();
        try {
            return serve(bus);
        } catch (RuntimeException e) {
            explorerOptions.close();
            bus.close();
            throw e;
        }
    }

    private Server serve(Pocketbus bus) {
        AmqpEndpoint.Builder builder = endpointOptions.builder(bus);
        explorerOptions.start(bus, builder, endpointOptions);
        AmqpEndpoint endpoint = builder.start();
        return new Server(
                bus,
                endpoint,
                explorerOptions,
                endpointOptions.announce(endpoint),
                explorerOptions.announce(endpoint, endpointOptions));
    }

    /** What follows a misspelt option may be the key, so only the option is repeated. */
    private static String problemOf(ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched) {
            String first = unmatched.getUnmatched().get(0);
            return first.startsWith("-")
                    ? "Unknown option: '" + first.split("=", 2)[0] + "'"
                    : "An argument has no option before it, such as --config";
        }
        return String.valueOf(failure.getMessage());
    }

    private static int explain(CommandLine commandLine, String problem, int status) {
        commandLine.getErr().println("pocketbus: " + problem.replaceAll("[\\p{Cc}\\u2028\\u2029]+ *", " "));
        commandLine.getErr().flush();
        return status;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            String version = ServerCommand.class.getPackage().getImplementationVersion();
            return new String[] {"Pocketbus " + Objects.requireNonNullElse(version, "(not packaged)")};
        }
    }
}
