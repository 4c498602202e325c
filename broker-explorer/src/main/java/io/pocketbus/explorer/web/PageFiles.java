package io.pocketbus.explorer.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The page's files, from the jar. They hold no data, so they need no key. */
final class PageFiles {
    static final String API_DESCRIPTION = "api/openapi.json";

    private static final Pattern NAME = Pattern.compile("(?:[a-z-]+/){0,2}[a-z-]+(?:\\.module)?\\.([a-z]+)");
    private static final Pattern IMPORT_MAP = Pattern.compile("<script type=\"importmap\">(.*?)</script>");
    private static final Map<String, String> TYPES = Map.of(
            "js", "text/javascript",
            "css", "text/css",
            "svg", "image/svg+xml",
            "json", "application/json");

    private PageFiles() {}

    static WebResponse serve(WebRequest request, String path) {
        if (!request.isRead()) {
            throw new Refusal(405, "The page can only be read. The operations are under api/.");
        }
        if (path.isEmpty()) {
            String page = read("index.html");
            return WebResponse.of(200, "text/html", page).withHeader("Content-Security-Policy", policyOf(page));
        }
        Matcher name = NAME.matcher(path);
        String type = name.matches() ? TYPES.get(name.group(1)) : null;
        if (type == null) {
            throw notFound(path);
        }
        return WebResponse.of(200, type, read(path));
    }

    /** Allows the page's own files and nothing else. An import map must be inline, so it is allowed by its hash. */
    private static String policyOf(String page) {
        String importMap =
                IMPORT_MAP.matcher(page).results().findFirst().orElseThrow().group(1);
        return Call.NOTHING_ALLOWED + "; script-src 'self' 'sha256-" + sha256(importMap) + "'; style-src 'self';"
                + " img-src 'self'; connect-src 'self'; require-trusted-types-for 'script'; trusted-types 'none'";
    }

    private static String sha256(String text) {
        try {
            return Base64.getEncoder()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256.", e);
        }
    }

    private static String read(String path) {
        try (InputStream in = PageFiles.class.getResourceAsStream("/io/pocketbus/explorer/page/" + path)) {
            if (in == null) {
                throw notFound(path);
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Refusal notFound(String path) {
        return new Refusal(404, "The explorer has no file '" + path + "'.");
    }
}
