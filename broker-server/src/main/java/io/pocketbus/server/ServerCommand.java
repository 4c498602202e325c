package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Dialect;
import io.pocketbus.core.Pocketbus;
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
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The server's command line. Calling it starts the server. */
@Command(
        name = "pocketbus",
        description =
                "Serves an in-memory Service Bus namespace to the Azure SDKs, and prints its connection string when ready.",
        mixinStandardHelpOptions = true,
        versionProvider = ServerCommand.Version.class,
        abbreviateSynopsis = true,
        sortOptions = false)
final class ServerCommand implements Callable<Server> {
    private static final String KEY_VARIABLE = "POCKETBUS_KEY";

    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "Entities to create, in the emulator's Config.json format.")
    @Nullable
    Path config;

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Port for AMQP and HTTP; 0 picks a free one. Default: 5672.")
    int port = 5672;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            description = "A second port, for scripts that expect the emulator's 5300.")
    @Nullable
    Integer httpPort;

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Address to listen on. Default: loopback. Any other needs a key.")
    @Nullable
    String host;

    @Option(
            names = "--key",
            paramLabel = "KEY",
            description = "Key that clients must sign with. Prefer the environment variable " + KEY_VARIABLE
                    + ", which process lists do not show.")
    @Nullable
    String key;

    @Option(
            names = "--key-name",
            paramLabel = "NAME",
            description = "The key's name. Default: RootManageSharedAccessKey.")
    String keyName = "RootManageSharedAccessKey";

    @Option(names = "--tier", paramLabel = "TIER", description = "basic, standard or premium. Default: standard.")
    Tier tier = Tier.STANDARD;

    @Option(
            names = "--dialect",
            paramLabel = "DIALECT",
            description =
                    "Where Azure's documentation and reports of the live service differ: documented or observed. Default: observed.")
    Dialect dialect = Dialect.OBSERVED;

    private final Map<String, String> environment;

    ServerCommand(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Returns a parser for this command, which explains a user's mistake in one line. */
    CommandLine commandLine() {
        return new CommandLine(this)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setParameterExceptionHandler(
                        (e, args) -> explain(e.getCommandLine(), problemOf(e) + ". See --help.", ExitCode.USAGE))
                .setExecutionExceptionHandler((e, commandLine, parsed) -> {
                    if (e instanceof IllegalArgumentException || e instanceof UncheckedIOException) {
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
        Pocketbus bus = namespace.build();
        try {
            return serve(bus);
        } catch (RuntimeException e) {
            bus.close();
            throw e;
        }
    }

    private Server serve(Pocketbus bus) {
        AmqpEndpoint.Builder builder = AmqpEndpoint.builder(bus).port(port);
        if (host != null) {
            builder.host(host);
        }
        if (httpPort != null) {
            builder.httpPort(httpPort);
        }
        String secret = key != null ? key : environment.get(KEY_VARIABLE);
        if (secret != null) {
            builder.key(keyName, secret);
        }
        AmqpEndpoint endpoint = builder.start();
        String announcement = endpoint.connectionString();
        if (secret != null) {
            announcement = announcement.replace(";SharedAccessKey=" + secret, ";SharedAccessKey=<key>");
        }
        return new Server(bus, endpoint, announcement);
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
