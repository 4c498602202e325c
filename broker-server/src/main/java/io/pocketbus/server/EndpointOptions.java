package io.pocketbus.server;

import io.pocketbus.admin.AuthorizationRule.Right;
import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** The options that say where the server listens, whom it admits and which certificate it shows. */
final class EndpointOptions {
    static final String KEY_VARIABLE = "POCKETBUS_KEY";
    static final String TOKEN_VARIABLE = "POCKETBUS_BEARER_TOKEN";
    private static final Pattern LIMITED_KEY = Pattern.compile(
            "([^:]+):((?:listen|send|manage)(?:,(?:listen|send|manage))*):(.+)", Pattern.CASE_INSENSITIVE);

    private final int port;
    private final @Nullable Integer httpPort;
    private final List<Integer> additionalPorts;
    private final @Nullable String host;
    private final boolean allowPlainText;
    private final @Nullable String key;
    private final String keyName;
    private final List<String> limitedKeys;
    private final List<String> bearerTokens;
    private final @Nullable Path certificateDirectory;
    private final List<String> certificateHosts;
    private final @Nullable Path certificate;
    private final @Nullable Path certificateKey;
    private final Map<String, String> environment;

    EndpointOptions(Arguments arguments, Map<String, String> environment) {
        port = Objects.requireNonNullElse(arguments.number(ServerOption.PORT), 5672);
        httpPort = arguments.number(ServerOption.HTTP_PORT);
        additionalPorts = arguments.numbers(ServerOption.ADDITIONAL_PORT);
        host = arguments.text(ServerOption.HOST);
        allowPlainText = arguments.has(ServerOption.ALLOW_PLAIN_TEXT);
        key = arguments.text(ServerOption.KEY);
        keyName = Objects.requireNonNullElse(arguments.text(ServerOption.KEY_NAME), "RootManageSharedAccessKey");
        limitedKeys = arguments.texts(ServerOption.LIMITED_KEY);
        bearerTokens = arguments.texts(ServerOption.BEARER_TOKEN);
        certificateDirectory = arguments.path(ServerOption.CERTIFICATE_DIR);
        certificateHosts = arguments.texts(ServerOption.CERTIFICATE_HOST);
        certificate = arguments.path(ServerOption.CERTIFICATE);
        certificateKey = arguments.path(ServerOption.CERTIFICATE_KEY);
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
