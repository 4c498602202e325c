package io.pocketbus.server;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Option;

/** The options that say where the server listens, whom it admits and which certificate it shows. */
final class EndpointOptions {
    private static final String KEY_VARIABLE = "POCKETBUS_KEY";
    private static final String TOKEN_VARIABLE = "POCKETBUS_BEARER_TOKEN";
    private static final Pattern LIMITED_KEY = Pattern.compile(
            "([^:]+):((?:listen|send|manage)(?:,(?:listen|send|manage))*):(.+)", Pattern.CASE_INSENSITIVE);

    @Option(
            names = "--port",
            paramLabel = "PORT",
            description = "Port for every protocol; 0 picks a free one. Default: 5672.")
    int port = 5672;

    @Option(
            names = "--http-port",
            paramLabel = "PORT",
            description = "A second port, for scripts that expect the emulator's 5300.")
    @Nullable
    Integer httpPort;

    @Option(
            names = "--additional-port",
            paramLabel = "PORT",
            description = "One more port, for clients that insist on 5671 or 443. May be repeated.")
    List<Integer> additionalPorts = new ArrayList<>();

    @Option(
            names = "--host",
            paramLabel = "ADDRESS",
            description = "Address to listen on. Default: loopback. Any other needs a key, and serves only TLS.")
    @Nullable
    String host;

    @Option(names = "--allow-plain-text", description = "Serve clients without TLS even off loopback.")
    boolean allowPlainText;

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

    @Option(
            names = "--limited-key",
            paramLabel = "NAME:RIGHTS:KEY",
            description =
                    "A further key with only these rights: listen, send or manage, joined by commas. May be repeated.")
    List<String> limitedKeys = new ArrayList<>();

    @Option(
            names = "--bearer-token",
            paramLabel = "TOKEN",
            description =
                    "A token to accept from token credentials. May be repeated, or set as " + TOKEN_VARIABLE + ".")
    List<String> bearerTokens = new ArrayList<>();

    @Option(
            names = "--certificate-dir",
            paramLabel = "DIR",
            description = "Where to keep the certificate that TLS clients must trust, as pocketbus.pem, and reuse it.")
    @Nullable
    Path certificateDirectory;

    @Option(
            names = "--certificate-host",
            paramLabel = "NAME",
            description = "A name or address by which clients know the server, for its certificate. May be repeated.")
    List<String> certificateHosts = new ArrayList<>();

    @Option(names = "--certificate", paramLabel = "FILE", description = "Your own certificate and its chain, in PEM.")
    @Nullable
    Path certificate;

    @Option(
            names = "--certificate-key",
            paramLabel = "FILE",
            description = "The key of your own certificate, in PEM. Default: in the certificate's file.")
    @Nullable
    Path certificateKey;

    private final Map<String, String> environment;

    EndpointOptions(Map<String, String> environment) {
        this.environment = environment;
    }

    /** Returns an endpoint's builder with these options set. */
    AmqpEndpoint.Builder builder(Pocketbus bus) {
        AmqpEndpoint.Builder builder = AmqpEndpoint.builder(bus).port(port);
        if (host != null) {
            builder.host(host);
        }
        if (httpPort != null) {
            builder.httpPort(httpPort);
        }
        additionalPorts.forEach(builder::additionalPort);
        if (allowPlainText) {
            builder.allowPlainText();
        }
        setCredentials(builder);
        setCertificate(builder);
        return builder;
    }

    /** Returns the key that has every right, if there is one. */
    @Nullable
    String secret() {
        return key != null ? key : environment.get(KEY_VARIABLE);
    }

    /** Tells whether a limited key or a token has been given, either of which closes the endpoint to all others. */
    boolean hasOtherCredentials() {
        return !limitedKeys.isEmpty() || !bearerTokens.isEmpty() || environment.containsKey(TOKEN_VARIABLE);
    }

    /** Returns the connection string as it may be logged, and warns if no client could use it. */
    String announce(AmqpEndpoint endpoint) {
        String connectionString = endpoint.connectionString();
        if (connectionString.equals(endpoint.tlsConnectionString())
                && certificateDirectory == null
                && certificate == null) {
            LoggerFactory.getLogger(EndpointOptions.class)
                    .warn("Only TLS is served, with a certificate that no client knows. Add --certificate-dir and have"
                            + " clients trust the pocketbus.pem in it, or add --allow-plain-text.");
        }
        return secret() == null && limitedKeys.isEmpty()
                ? connectionString
                : connectionString.replaceFirst(";SharedAccessKey=[^;]*", ";SharedAccessKey=<key>");
    }

    private void setCredentials(AmqpEndpoint.Builder builder) {
        String secret = secret();
        if (secret != null) {
            builder.key(keyName, secret);
        }
        limitedKeys.forEach(limited -> addLimitedKey(builder, limited));
        bearerTokens.forEach(builder::bearerToken);
        String token = environment.get(TOKEN_VARIABLE);
        if (token != null) {
            builder.bearerToken(token);
        }
    }

    private static void addLimitedKey(AmqpEndpoint.Builder builder, String option) {
        Matcher parts = LIMITED_KEY.matcher(option);
        if (!parts.matches()) {
            // The value holds a key, so it is not repeated.
            throw new IllegalArgumentException("--limited-key must be NAME:RIGHTS:KEY, where RIGHTS is listen, send or"
                    + " manage, or several joined by commas.");
        }
        Right[] rights = Arrays.stream(parts.group(2).toUpperCase(Locale.ROOT).split(","))
                .map(Right::valueOf)
                .toArray(Right[]::new);
        builder.key(parts.group(1), parts.group(3), rights[0], rights);
    }

    private void setCertificate(AmqpEndpoint.Builder builder) {
        certificateHosts.forEach(builder::certificateHost);
        if (certificateDirectory != null) {
            builder.certificateDirectory(certificateDirectory);
        }
        if (certificate != null) {
            builder.certificate(certificate, certificateKey != null ? certificateKey : certificate);
        } else if (certificateKey != null) {
            throw new IllegalArgumentException("--certificate-key needs --certificate.");
        }
    }
}
