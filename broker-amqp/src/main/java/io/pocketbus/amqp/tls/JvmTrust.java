package io.pocketbus.amqp.tls;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import javax.net.ssl.KeyManager;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Adds a certificate to what the whole JVM trusts, in both places where Microsoft's SDK looks: its messaging clients
 * take the default {@link SSLContext}, and its administration client reads the store that a system property names.
 */
public final class JvmTrust {
    /** The JDK's well-known one. The store holds only public certificates. */
    private static final String PASSWORD = "changeit";

    private static @Nullable SSLContext installed;

    private JvmTrust() {}

    /** Adds the certificate to those that are trusted now. */
    public static synchronized void add(ServerCertificate certificate) {
        try {
            SSLContext current = SSLContext.getDefault();
            if (!current.equals(installed) && !current.getProtocol().equals("Default")) {
                throw new IllegalStateException("This JVM's default SSLContext has been replaced, and what it trusts"
                        + " cannot be read, so it cannot be kept. Add certificatePem() to the trust of that context.");
            }
            Set<X509Certificate> trusted = trustedNow();
            if (trusted.add(certificate.own()) || !current.equals(installed)) {
                install(trusted);
            }
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot add to this JVM's trust store: " + e, e);
        }
    }

    private static Set<X509Certificate> trustedNow() throws GeneralSecurityException {
        Set<X509Certificate> trusted = new LinkedHashSet<>();
        for (TrustManager manager : ServerCertificate.trustManagers(null)) {
            if (manager instanceof X509TrustManager x509) {
                trusted.addAll(List.of(x509.getAcceptedIssuers()));
            }
        }
        return trusted;
    }

    private static void install(Set<X509Certificate> trusted) throws GeneralSecurityException, IOException {
        KeyStore store = ServerCertificate.emptyStore();
        for (X509Certificate certificate : trusted) {
            store.setCertificateEntry("trusted-" + store.size(), certificate);
        }
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(defaultKeys(), ServerCertificate.trustManagers(store), null);
        Path file = Files.createTempFile("pocketbus-trust", ".jks");
        file.toFile().deleteOnExit();
        try (OutputStream out = Files.newOutputStream(file)) {
            store.store(out, PASSWORD.toCharArray());
        }
        System.setProperty("javax.net.ssl.trustStore", file.toString());
        System.setProperty("javax.net.ssl.trustStoreType", store.getType());
        System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
        System.clearProperty("javax.net.ssl.trustStoreProvider");
        SSLContext.setDefault(context);
        installed = context;
    }

    /** The default context shows the client certificates that system properties name, and so must its successor. */
    private static KeyManager[] defaultKeys() throws GeneralSecurityException, IOException {
        String file = System.getProperty("javax.net.ssl.keyStore", "");
        if (file.isEmpty()) {
            return new KeyManager[0];
        }
        String given = System.getProperty("javax.net.ssl.keyStorePassword");
        char[] password = given == null ? null : given.toCharArray();
        KeyStore store =
                KeyStore.getInstance(System.getProperty("javax.net.ssl.keyStoreType", KeyStore.getDefaultType()));
        try (InputStream in = file.equals("NONE") ? null : Files.newInputStream(Path.of(file))) {
            store.load(in, password);
        }
        KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        keys.init(store, password);
        return keys.getKeyManagers();
    }
}
