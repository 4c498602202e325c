package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.pocketbus.ServiceBusConnectionStringProperties;

/** A connection string is refused or parsed, and its key never shows in a message. No connection is made. */
public final class ConnectionStringFuzzer {
    private static final String SECRET = "s3cr3tK3y";

    private ConnectionStringFuzzer() {}

    public static void fuzzerTestOneInput(byte[] data) {
        Choices choices = new Choices(data);
        String text =
                "Endpoint=" + choices.word("sb://host/|sb://host:5672|amqps://[::1]|host|sb://|sb://a_b/c?d|sb://u@h")
                        + choices.word(";|| ;") + "SharedAccessKeyName=name" + choices.word(";|") + "SharedAccessKey="
                        + SECRET + ";"
                        + choices.several(
                                3,
                                ";",
                                () -> choices.word("EntityPath|UseDevelopmentEmulator|SharedAccessSignature|ENDPOINT|")
                                        + "=" + choices.word("true|q|sb://other/|"));
        if (new String(data, ISO_8859_1).contains(SECRET)) {
            return;
        }
        String shown;
        try {
            ServiceBusConnectionStringProperties parsed = ServiceBusConnectionStringProperties.parse(text);
            check(!parsed.fullyQualifiedNamespace().isEmpty(), "no host in " + text);
            check(
                    (parsed.sharedAccessKey() == null) != (parsed.sharedAccessSignature() == null),
                    "not one credential in " + text);
            shown = parsed + " " + parsed.endpoint();
        } catch (IllegalArgumentException refusal) {
            shown = refusal + " " + refusal.getCause();
        }
        check(!shown.contains(SECRET), "the key shows in " + shown);
    }
}
