package io.pocketbus.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pocketbus.core.Dialect;
import io.pocketbus.core.Tier;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ServerCommandTest {
    private final Map<String, String> environment = new HashMap<>();
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private Server server;

    @TempDir
    Path folder;

    @AfterEach
    void stop() {
        if (server != null) {
            server.close();
        }
    }

    @Test
    void theDefaultIsAStandardNamespaceInTheObservedDialect() {
        assertThat(run("--port", "0")).isZero();

        assertThat(server.bus().tier()).isEqualTo(Tier.STANDARD);
        assertThat(server.bus().dialect()).isEqualTo(Dialect.OBSERVED);
        assertThat(server.announcement()).isEqualTo(server.endpoint().connectionString());
    }

    @Test
    void tierDialectAndEntitiesCanBeChosen() throws IOException {
        String config = config("{\"Name\": \"orders\"}");

        run("--port", "0", "--tier", "premium", "--dialect", "Documented", "--config", config);

        assertThat(server.bus().tier()).isEqualTo(Tier.PREMIUM);
        assertThat(server.bus().dialect()).isEqualTo(Dialect.DOCUMENTED);
        assertThat(server.bus().admin().queueExists("orders")).isTrue();
    }

    @Test
    void aDataDirectoryOutlivesItsServerAndServesOneAtATime() {
        String data = folder.resolve("data").toString();
        run("--port", "0", "--data", data);
        try (Server first = server) {
            first.bus().admin().createQueue("orders");
            assertFails(1, "is in use", "--port", "0", "--data", data);
        }

        run("--port", "0", "--data", data);

        assertThat(server.bus().admin().queueExists("orders")).isTrue();
    }

    @Test
    void aKeyFromTheEnvironmentIsUsedButNotAnnounced() {
        environment.put("POCKETBUS_KEY", "from-environment");

        run("--port", "0", "--key-name", "ci");

        assertThat(server.endpoint().connectionString())
                .contains("SharedAccessKeyName=ci;SharedAccessKey=from-environment;");
        assertThat(server.announcement()).contains("SharedAccessKey=<key>;").doesNotContain("from-environment");
    }

    @Test
    void aKeyOnTheCommandLineWins() {
        environment.put("POCKETBUS_KEY", "from-environment");

        run("--port", "0", "--key", "@typed");

        assertThat(server.endpoint().connectionString()).contains("SharedAccessKey=@typed;");
    }

    @Test
    void anAddressOtherThanLoopbackNeedsAKey() {
        assertFails(1, "key", "--port", "0", "--host", "0.0.0.0");
    }

    @Test
    void offLoopbackTheConnectionStringAsksForTlsUnlessPlainTextIsAllowed() {
        run("--port", "0", "--host", "0.0.0.0", "--key", "secret", "--certificate-host", "bus.example");
        assertThat(server.announcement())
                .startsWith("Endpoint=sb://bus.example:")
                .endsWith(";SharedAccessKey=<key>");
        server.close();

        run("--port", "0", "--host", "0.0.0.0", "--key", "secret", "--allow-plain-text");
        assertThat(server.announcement()).endsWith(";UseDevelopmentEmulator=true");
    }

    @Test
    void aKeptCertificateIsReusedAndCanBeGivenAsOnesOwn() {
        Path pem = folder.resolve("tls/pocketbus.pem");
        run("--port", "0", "--certificate-dir", pem.getParent().toString());
        String first = server.endpoint().certificatePem();
        assertThat(pem).hasContent(first);
        server.close();

        run("--port", "0", "--certificate-dir", pem.getParent().toString());
        assertThat(server.endpoint().certificatePem()).isEqualTo(first);
        server.close();

        run("--port=0", "--certificate=" + pem, "--certificate-key=" + pem.resolveSibling("pocketbus.key"));
        assertThat(server.endpoint().certificatePem()).isEqualTo(first);
    }

    @Test
    void aCertificateThatCannotBeReadIsExplainedInOneLine() {
        assertFails(1, "absent.pem", "--port=0", "--certificate=" + folder.resolve("absent.pem"));
    }

    @Test
    void limitedKeysAndBearerTokensAreEnforcedOnEveryPort() throws Exception {
        environment.put("POCKETBUS_BEARER_TOKEN", "named");

        run("--port=0", "--additional-port=0", "--additional-port=0", "--limited-key=app:Send,listen:se:cret");

        assertThat(server.announcement()).contains("SharedAccessKeyName=app;SharedAccessKey=<key>;");
        assertThat(server.endpoint().connectionString()).contains("SharedAccessKey=se:cret;");
        assertThat(server.endpoint().ports()).hasSize(3).doesNotHaveDuplicates();
        for (int port : server.endpoint().ports()) {
            assertThat(statusOfListing(port, "named")).isEqualTo(200);
            assertThat(statusOfListing(port, "other")).isEqualTo(401);
        }
    }

    @Test
    void aMalformedLimitedKeyIsNotRepeated() {
        assertFails(1, "NAME:RIGHTS:KEY", "--port=0", "--limited-key=app:write:secret");

        assertThat(err.toString(UTF_8)).doesNotContain("secret");
    }

    @Test
    void anEmptyKeyIsNotTakenForNoKey() {
        environment.put("POCKETBUS_KEY", "");

        assertFails(1, "must not be empty", "--port", "0");
    }

    @Test
    void aTakenPortIsExplainedInOneLine() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            String port = String.valueOf(taken.getLocalPort());

            assertFails(1, port, "--port", port);
        }
    }

    @Test
    void everyProblemOfAConfigurationFitsInOneLine() throws IOException {
        String config =
                config("{\"Name\": \"a b\"}, {\"Name\": \"slow\", \"Properties\": {\"LockDuration\": \"PT1H\"}}");

        assertFails(1, "a b", "--port", "0", "--config", config);
        assertThat(err.toString(UTF_8)).contains("LockDuration");
    }

    @Test
    void aMissingConfigurationIsExplainedInOneLine() {
        assertFails(
                1,
                "absent.json",
                "--port",
                "0",
                "--config",
                folder.resolve("absent.json").toString());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --tier gold         | --tier must be one of [basic, standard, premium], but was 'gold'
            --port x            | --port must be a whole number, but was 'x'
            --additional-port=  | --additional-port must be a whole number, but was ''
            --port              | --port needs its PORT. Write --port=PORT if it starts with a dash
            --data --demo       | --data needs its DIR. Write --data=DIR if it starts with a dash
            --port 0 --data=    | --data must be a path, but was ''
            --port 0 --port 1   | --port may be given only once
            --demo=no           | --demo takes no value
            --conf Config.json  | Unknown option: '--conf'
            """)
    void aBadOptionIsExplainedAndPointsToTheHelp(String commandLine, String explanation) {
        assertFails(2, explanation + ". See --help.", commandLine.split(" "));
    }

    @Test
    void aValueIsTakenAsItIsTyped() {
        run("--port", "0", "--key", "\"a=b\"", "--key-name", "-x");

        assertThat(server.endpoint().connectionString()).contains("SharedAccessKeyName=-x;SharedAccessKey=\"a=b\";");
    }

    @Test
    void aValueThatLooksLikeAnOptionCanFollowAnEqualsSign() {
        run("--port", "0", "--key=-hidden==");

        assertThat(server.endpoint().connectionString()).contains("SharedAccessKey=-hidden==;");
    }

    @Test
    void aMisspeltOptionDoesNotRepeatTheKey() {
        assertFails(2, "'--kye'", "--kye=first-secret", "--kee", "second-secret");

        assertThat(err.toString(UTF_8)).doesNotContain("secret");
    }

    @Test
    void aFileWithoutItsOptionIsExplained() {
        assertFails(2, "--config", "Config.json");
    }

    @Test
    void helpStartsNothing() {
        assertThat(run("--help")).isZero();

        assertThat(out.toString(UTF_8)).contains("--config", "--http-port", "POCKETBUS_KEY");
        assertThat(server).isNull();
    }

    @Test
    void theVersionStartsNothing() {
        assertThat(run("-V")).isZero();

        assertThat(out.toString(UTF_8)).startsWith("Pocketbus ");
        assertThat(server).isNull();
    }

    private static int statusOfListing(int port, String token) throws IOException {
        HttpURLConnection http = (HttpURLConnection) URI.create("http://localhost:" + port + "/$Resources/queues")
                .toURL()
                .openConnection();
        http.setRequestProperty("Authorization", "Bearer " + token);
        return http.getResponseCode();
    }

    private String config(String queues) throws IOException {
        String json = "{\"UserConfig\": {\"Namespaces\": [{\"Name\": \"shop\", \"Queues\": [" + queues + "]}]}}";
        return Files.writeString(folder.resolve("Config.json"), json).toString();
    }

    private void assertFails(int status, String explanation, String... args) {
        assertThat(run(args)).isEqualTo(status);
        assertThat(server).isNull();
        assertThat(err.toString(UTF_8))
                .startsWith("pocketbus: ")
                .contains(explanation)
                .hasLineCount(1);
    }

    private int run(String... args) {
        var outcome = new ServerCommand(environment, new PrintStream(out), new PrintStream(err)).run(args);
        server = outcome.server();
        return outcome.status();
    }
}
