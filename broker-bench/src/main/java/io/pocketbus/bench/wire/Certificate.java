package io.pocketbus.bench.wire;

import io.pocketbus.bench.measure.Resources;
import io.pocketbus.bench.measure.Tally;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A throw-away certificate that both servers can show: Artemis from a key store, Pocketbus from a PEM file. */
final class Certificate {
    static final String PASSWORD = "benchmark";

    final Path keyStore;
    final Path pem;
    final SSLContext trust = SSLContext.getInstance("TLS");

    Certificate() throws Exception {
        keyStore = Resources.directory().resolve("server.p12");
        String keytool =
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString();
        List<String> command = new ArrayList<>(List.of(keytool, "-keystore", keyStore.toString()));
        command.addAll(List.of("-genkeypair -keyalg EC -alias server -dname CN=localhost -storepass".split(" ")));
        command.add(PASSWORD);
        Tally.expect(0, new ProcessBuilder(command).start().waitFor(), "keytool's exit status");
        KeyStore store = KeyStore.getInstance(keyStore.toFile(), PASSWORD.toCharArray());
        pem = Files.writeString(
                keyStore.resolveSibling("server.pem"),
                block("CERTIFICATE", store.getCertificate("server").getEncoded())
                        + block(
                                "PRIVATE KEY",
                                store.getKey("server", PASSWORD.toCharArray()).getEncoded()));
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(store);
        trust.init(null, managers.getTrustManagers(), null);
    }

    private static String block(String kind, byte[] content) {
        return "-----BEGIN %1$s-----%n%2$s%n-----END %1$s-----%n"
                .formatted(kind, Base64.getMimeEncoder().encodeToString(content));
    }
}
