package io.pocketbus.server;

import io.pocketbus.amqp.AmqpEndpoint;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.explorer.Explorer;
import io.pocketbus.server.demo.Shop;
import java.awt.AWTError;
import java.awt.Desktop;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The options for the explorer, for the clock that it can move and for the demo that it shows. */
final class ExplorerOptions implements AutoCloseable {
    enum ClockKind {
        REAL,
        MOVABLE
    }

    private final ClockKind clockKind;
    private final boolean demo;
    private final boolean open;
    private final boolean off;
    private @Nullable MovableClock clock;
    private @Nullable Shop shop;

    ExplorerOptions(Arguments arguments) {
        clockKind = arguments.choice(ServerOption.CLOCK, ClockKind.REAL);
        demo = arguments.has(ServerOption.DEMO);
        open = arguments.has(ServerOption.OPEN);
        off = arguments.has(ServerOption.NO_EXPLORER);
    }

    /** Gives the namespace its clock. */
    void prepare(Pocketbus.Builder namespace) {
        if (off && (demo || open || clockKind == ClockKind.MOVABLE)) {
            throw new IllegalArgumentException(
                    "--demo, --open and --clock movable need the explorer. Leave out --no-explorer.");
        }
        if (demo || clockKind == ClockKind.MOVABLE) {
            clock = new MovableClock(demo ? Shop.HEAD_START : Duration.ZERO);
            namespace.time(clock.time());
        }
    }

    /** Adds the explorer to the endpoint, and sets the demo and the clock going. */
    void start(Pocketbus bus, AmqpEndpoint.Builder endpoint, EndpointOptions network) {
        if (isServed(network)) {
            Explorer.mount(endpoint, bus, network.secret());
        }
        if (clock != null) {
            shop = demo ? Shop.open(bus, clock.time()) : null;
            clock.start();
        }
    }

    /** Returns a line that says where the explorer is, and opens it there if that was asked for. */
    String announce(AmqpEndpoint endpoint, EndpointOptions network) {
        if (!isServed(network)) {
            return off ? "The explorer is off." : "The explorer is off, as it needs a key with every right. Add --key.";
        }
        boolean onlyTls = endpoint.connectionString().equals(endpoint.tlsConnectionString());
        URI address =
                URI.create((onlyTls ? "https://" : "http://") + endpoint.fullyQualifiedNamespace() + "/$explorer/");
        return "The explorer is at " + address + (open && !browse(address) ? " (no browser could be opened)" : "");
    }

    @Override
    public void close() {
        if (shop != null) {
            shop.close();
        }
        if (clock != null) {
            clock.close();
        }
    }

    /** An endpoint that admits only limited keys or tokens must not gain an open door. */
    private boolean isServed(EndpointOptions network) {
        return !off && (network.secret() != null || !network.hasOtherCredentials());
    }

    private static boolean browse(URI address) {
        try {
            Desktop.getDesktop().browse(address);
            return true;
        } catch (IOException | UnsupportedOperationException | LinkageError | AWTError noBrowser) {
            return false;
        }
    }
}
