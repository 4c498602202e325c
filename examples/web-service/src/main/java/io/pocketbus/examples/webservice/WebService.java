package io.pocketbus.examples.webservice;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pocketbus.ServiceBusException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;

/** The HTTP side, on loopback: {@code POST /jobs} queues a job, and {@code GET /jobs} lists what this process has done. */
final class WebService implements AutoCloseable {
    private static final String PATH = "/jobs";
    private static final int MAX_JOB_BYTES = 64 * 1024;
    private static final int HTTP_THREADS = 8;

    private final Jobs jobs;
    private final HttpServer server;
    private final ExecutorService httpThreads = Executors.newFixedThreadPool(HTTP_THREADS);

    private WebService(Jobs jobs, HttpServer server) {
        this.jobs = jobs;
        this.server = server;
    }

    static WebService start(String connectionString, int port, Jobs.Work work) throws IOException {
        Jobs jobs = new Jobs(connectionString, work);
        HttpServer server;
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        } catch (IOException e) {
            jobs.close();
            throw e;
        }
        WebService service = new WebService(jobs, server);
        server.setExecutor(service.httpThreads);
        server.createContext("/", service::serve);
        jobs.start();
        server.start();
        return service;
    }

    URI address() {
        return URI.create("http://localhost:" + server.getAddress().getPort() + PATH);
    }

    /** Shuts the door first, so that no job is accepted once the workers have gone. */
    @Override
    public void close() {
        server.stop(1);
        httpThreads.shutdown();
        jobs.close();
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
                        jobs.results().stream().map(line -> line + "\n").collect(Collectors.joining()));
            } else {
                exchange.getResponseHeaders().set("Allow", "GET, POST");
                reply(exchange, 405, "");
            }
        }
    }

    private void submit(HttpExchange exchange) throws IOException {
        byte[] input = exchange.getRequestBody().readNBytes(MAX_JOB_BYTES + 1);
        if (input.length > MAX_JOB_BYTES) {
            reply(exchange, 413, "A job may have at most " + MAX_JOB_BYTES + " bytes.\n");
            return;
        }
        try {
            reply(exchange, 202, jobs.submit(input) + "\n");
        } catch (ServiceBusException e) {
            System.err.println("A job was refused: " + e);
            reply(exchange, 503, "The job was not accepted. Try again later.\n");
        }
    }

    private static void reply(HttpExchange exchange, int status, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
        exchange.sendResponseHeaders(status, body.length == 0 ? -1 : body.length);
        exchange.getResponseBody().write(body);
    }
}
