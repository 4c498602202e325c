package io.pocketbus;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of a connection string. Neither {@link #toString()} nor an error ever shows a key or a signature. */
public final class ServiceBusConnectionStringProperties {
    private final Map<String, String> parts;
    private final URI endpoint;

    private ServiceBusConnectionStringProperties(Map<String, String> parts) {
        this.parts = parts;
        endpoint = parseEndpoint(parts.get("Endpoint"));
        boolean hasKey = sharedAccessKey() != null;
        if (hasKey != (sharedAccessKeyName() != null)) {
            throw malformed("must have both SharedAccessKeyName and SharedAccessKey, or neither");
        }
        if (hasKey == (sharedAccessSignature() != null)) {
            throw malformed("must have either a SharedAccessKey or a SharedAccessSignature, and not both");
        }
    }

    /**
     * Reads {@code Name=value} parts separated by semicolons. Names ignore case.
     *
     * @throws IllegalArgumentException if the text is malformed, or lacks an endpoint or a single way to sign in
     */
    public static ServiceBusConnectionStringProperties parse(String connectionString) {
        Map<String, String> parts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        for (String part : requireNonNull(connectionString, "connectionString").split(";", -1)) {
            if (part.isBlank()) {
                continue;
            }
            int equals = part.indexOf('=');
            if (equals < 0 || part.substring(0, equals).isBlank()) {
                throw malformed("has a part that is not Name=value");
            }
            String value = part.substring(equals + 1).strip();
            if (!value.isEmpty()) {
                parts.put(part.substring(0, equals).strip(), value);
            }
        }
        return new ServiceBusConnectionStringProperties(parts);
    }

    /** Returns the namespace's address, such as {@code sb://shop.servicebus.windows.net/}. */
    public URI endpoint() {
        return endpoint;
    }

    /** Returns the endpoint's host, followed by its port if it names one. */
    public String fullyQualifiedNamespace() {
        return endpoint.getAuthority();
    }

    /** Returns the only queue or topic that the string gives access to, if it is so limited. */
    public @Nullable String entityPath() {
        return parts.get("EntityPath");
    }

    /** Returns the name of the key, unless there is a signature instead. */
    public @Nullable String sharedAccessKeyName() {
        return parts.get("SharedAccessKeyName");
    }

    /** Returns the key, unless there is a signature instead. */
    public @Nullable String sharedAccessKey() {
        return parts.get("SharedAccessKey");
    }

    /** Returns the ready-made signature, unless there is a key instead. */
    public @Nullable String sharedAccessSignature() {
        return parts.get("SharedAccessSignature");
    }

    /** Tells whether the string asks for a connection without TLS, as a local server takes. */
    public boolean useDevelopmentEmulator() {
        return Boolean.parseBoolean(parts.get("UseDevelopmentEmulator"));
    }

    @Override
    public String toString() {
        return "ServiceBusConnectionStringProperties[" + fullyQualifiedNamespace() + "]";
    }

    private static URI parseEndpoint(@Nullable String text) {
        if (text == null) {
            throw malformed("has no Endpoint");
        }
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            // No cause: it quotes the text, which holds the key if a semicolon is missing.
            throw malformed("has an Endpoint that is not an address");
        }
        String authority = uri.getAuthority();
        if (uri.getScheme() == null || authority == null || text.contains("=") || authority.contains("@")) {
            throw malformed("has an Endpoint that is not of the form sb://host/");
        }
        return uri;
    }

    private static IllegalArgumentException malformed(String problem) {
        return new IllegalArgumentException("The connection string " + problem
                + ". It should look like Endpoint=sb://host/;SharedAccessKeyName=name;SharedAccessKey=key");
    }
}
