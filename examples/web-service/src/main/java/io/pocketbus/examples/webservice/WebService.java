package io.pocketbus.examples.webservice;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pocketbus.ServiceBusException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** The HTTP side, on loopback: {@code POST /orders} queues an order, and {@code GET /orders} lists the shipped ones. */
final class WebService implements AutoCloseable {
    private static final String PATH = "/orders";
    private static final int MAX_ORDER_BYTES = 64 * 1024;
    private static final int HTTP_THREADS = 8;

    private final Orders orders;
    private final Shipped shipped;
    private final HttpServer server;
    private final ExecutorService httpThreads = Executors.newFixedThreadPool(HTTP_THREADS);

    /** Lists the orders that have been shipped. */
    interface Shipped {
        List<String> ids() throws IOException;
    }

    private WebService(Orders orders, Shipped shipped, HttpServer server) {
        this.orders = orders;
        this.shipped = shipped;
        this.server = server;
    }

    static WebService start(String connectionString, int port, Orders.Shipping shipping, Shipped shipped)
            throws IOException {
        Orders orders = new Orders(connectionString, shipping);
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException e) {
            orders.close();
            throw e;
        }
        WebService service = new WebService(orders, shipped, server);
        server.setExecutor(service.httpThreads);
        server.createContext("/", service::serve);
        orders.start();
        server.start();
        return service;
    }

    URI address() {
        return URI.create("http://localhost:" + server.getAddress().getPort() + PATH);
    }

    /** Shuts the door first, so that no order is accepted once the workers have gone. */
    @Override
    public void close() {
        server.stop(1);
        httpThreads.shutdown();
        orders.close();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (!PATH.equals(exchange.getRequestURI().getPath())) {
                reply(exchange, 404, "There is only " + PATH + ".\n");
            } else if (exchange.getRequestMethod().equals("POST")) {
                submit(exchange);
            } else if (exchange.getRequestMethod().equals("GET")) {
                reply(
                        exchange,
                        200,
                        shipped.ids().stream().map(line -> line + "\n").collect(Collectors.joining()));
            } else {
                exchange.getResponseHeaders().set("Allow", "GET, POST");
                reply(exchange, 405, "");
            }
        }
    }

    private void submit(HttpExchange exchange) throws IOException {
        byte[] input = exchange.getRequestBody().readNBytes(MAX_ORDER_BYTES + 1);
        if (input.length > MAX_ORDER_BYTES) {
            reply(exchange, 413, "An order may have at most " + MAX_ORDER_BYTES + " bytes.\n");
            return;
        }
        try {
            reply(exchange, 202, orders.take(input) + "\n");
        } catch (ServiceBusException e) {
            System.err.println("An order was refused: " + e);
            reply(exchange, 503, "The order was not accepted. Try again later.\n");
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }
}
