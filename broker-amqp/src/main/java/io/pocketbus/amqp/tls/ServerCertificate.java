package io.pocketbus.amqp.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** What a server shows its TLS clients: its certificate, any that vouch for it, and the key that proves it. */
public final class ServerCertificate {
    private final List<X509Certificate> chain;
    private final PrivateKey key;
    private @Nullable SSLContext serverContext;

    ServerCertificate(List<X509Certificate> chain, PrivateKey key) {
        this.chain = chain;
        this.key = key;
    }

    /** Returns the certificates, without the key. */
    public String pem() {
        try {
            StringBuilder pem = new StringBuilder();
            for (X509Certificate certificate : chain) {
                pem.append(PemFiles.encode(PemFiles.CERTIFICATE, certificate.getEncoded()));
            }
            return pem.toString();
        } catch (CertificateException e) {
            throw new IllegalStateException("A certificate that was decoded can be encoded.", e);
        }
    }

    /** Returns the context with which the server answers. */
    public synchronized SSLContext serverContext() {
        if (serverContext == null) {
            try {
                KeyStore store = emptyStore();
                char[] noPassword = {};
                store.setKeyEntry("server", key, noPassword, chain.toArray(X509Certificate[]::new));
                KeyManagerFactory keys = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
                keys.init(store, noPassword);
                SSLContext context = SSLContext.getInstance("TLS");
                // No client is asked for a certificate, and null would have the JVM's trust store read for nothing.
                context.init(keys.getKeyManagers(), new TrustManager[0], null);
                serverContext = context;
            } catch (GeneralSecurityException | IOException e) {
                throw new IllegalStateException("This JVM cannot serve TLS with the certificate: " + e.getMessage(), e);
            }
        }
        return serverContext;
    }

    /** Returns a context for clients that trusts this certificate and no other. */
    public SSLContext clientContext() {
        try {
            KeyStore store = emptyStore();
            store.setCertificateEntry("server", own());
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trustManagers(store), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException("This JVM cannot make a TLS context: " + e.getMessage(), e);
        }
    }

    /** Returns the server's own certificate, which is the first of the chain. */
    X509Certificate own() {
        return chain.get(0);
    }

    PrivateKey key() {
        return key;
    }

    static X509Certificate decode(byte[] der) throws CertificateException {
        return (X509Certificate)
                CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(der));
    }

    /** PKCS12 would spend tens of milliseconds on encrypting a key that stays in memory. */
    static KeyStore emptyStore() throws GeneralSecurityException, IOException {
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        return store;
    }

    /** Returns what trusts the store's certificates or, given null, those of the JVM's default store. */
    static TrustManager[] trustManagers(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(store);
        return trust.getTrustManagers();
    }
}
