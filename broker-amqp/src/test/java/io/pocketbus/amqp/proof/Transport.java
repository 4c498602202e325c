package io.pocketbus.amqp.proof;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.pocketbus.amqp.RawPeer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.apache.qpid.protonj2.types.transport.Open;

/** The ways in which a stream reaches an endpoint on loopback. */
enum Transport {
    PLAIN,
    TLS,
    WEB_SOCKET,
    SECURE_WEB_SOCKET;

    /** Returns a context for clients that trusts this certificate alone. */
    static SSLContext trusting(String pem) {
        try {
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setCertificateEntry(
                    "endpoint",
                    CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(pem.getBytes(US_ASCII))));
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException | IOException e) {
            throw new AssertionError(e);
        }
    }

    Socket connect(int port, SSLContext tls) throws IOException {
        Socket plain = new Socket(InetAddress.getLoopbackAddress(), port);
        try {
            plain.setTcpNoDelay(true);
            plain.setSoTimeout(30_000);
            return over(plain, tls);
        } catch (IOException e) {
            plain.close();
            throw e;
        }
    }

    Socket over(Socket plain, SSLContext tls) throws IOException {
        Socket socket = this == TLS || this == SECURE_WEB_SOCKET
                ? tls.getSocketFactory().createSocket(plain, "localhost", plain.getPort(), true)
                : plain;
        return this == WEB_SOCKET || this == SECURE_WEB_SOCKET ? new WebSocketStream(socket) : socket;
    }

    /** Opens an AMQP connection and its one session over a socket. */
    static RawPeer begin(Socket socket) throws IOException {
        return new RawPeer(socket).authenticate().begin(new Open(), RawPeer.WIDE_WINDOW);
    }
}
