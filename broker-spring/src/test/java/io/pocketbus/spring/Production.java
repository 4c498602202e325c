package io.pocketbus.spring;

import com.azure.core.credential.TokenCredential;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.context.annotation.Bean;

/** A local endpoint that stands for a real namespace, and notices whoever dials it. */
final class Production implements AutoCloseable {
    static final AtomicInteger TOKEN_REQUESTS = new AtomicInteger();

    private final ServerSocketChannel listener;
    private boolean dialled;

    Production() {
        try {
            listener = ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            listener.configureBlocking(false);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    int port() {
        return listener.socket().getLocalPort();
    }

    String connectionString() {
        return "Endpoint=sb://127.0.0.1:" + port()
                + ";SharedAccessKeyName=a;SharedAccessKey=b;UseDevelopmentEmulator=true";
    }

    /** The operating system queues each connection until it is accepted, so none is missed. */
    synchronized boolean wasDialled() throws IOException {
        try (SocketChannel caller = listener.accept()) {
            dialled |= caller != null;
            return dialled;
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    /** Takes the place of Spring Cloud Azure's default credential, so that not even a failing test can use a real one. */
    static class Credentials {
        @Bean
        TokenCredential springCloudAzureDefaultCredential() {
            return request -> {
                TOKEN_REQUESTS.incrementAndGet();
                throw new IllegalStateException("Production's credential was asked for a token.");
            };
        }
    }
}
