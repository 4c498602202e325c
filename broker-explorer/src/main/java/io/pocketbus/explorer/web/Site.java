package io.pocketbus.explorer.web;

import io.pocketbus.amqp.web.WebExchange;
import io.pocketbus.amqp.web.WebHandler;
import io.pocketbus.amqp.web.WebRequest;
import io.pocketbus.amqp.web.WebResponse;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Hands each request that may come in to the page's files or to an operation of the API. */
public final class Site implements WebHandler {
    private static final String API = "api/";

    private final int mountDepth;
    private final Guard guard;
    private final Supplier<Routes> newRoutes;
    private @Nullable Routes routes;

    /**
     * Creates a site.
     *
     * @param mountDepth how many segments of a path lead to it
     * @param newRoutes called at the first request, so that a server which nobody explores starts no slower
     */
    public Site(int mountDepth, @Nullable String key, Supplier<Routes> newRoutes) {
        this.mountDepth = mountDepth;
        this.guard = new Guard(key);
        this.newRoutes = newRoutes;
    }

    @Override
    public void handle(WebExchange exchange) {
        WebRequest request = exchange.request();
        List<String> segments = request.segments();
        String path = String.join("/", segments.subList(mountDepth, segments.size()));
        Call call = new Call(exchange);
        try {
            guard.checkHost(request);
            if (path.isEmpty() && mountDepth > 0 && !request.endsWithSlash()) {
                // The page names its files relative to its own address.
                call.respond(WebResponse.empty(308).withHeader("Location", "./" + request.path() + "/"));
            } else if (path.startsWith(API) && !path.equals(PageFiles.API_DESCRIPTION)) {
                guard.checkOrigin(request);
                guard.checkKey(request);
                routes().run(path.substring(API.length()), call);
            } else {
                call.respond(PageFiles.serve(request, path));
            }
        } catch (RuntimeException failure) {
            Refusal refusal = Refusal.of(failure);
            call.respond(refusal.status(), refusal.toJson());
        }
    }

    @Override
    public boolean admitsAnyone() {
        return !guard.hasKey();
    }

    private synchronized Routes routes() {
        if (routes == null) {
            routes = newRoutes.get();
        }
        return routes;
    }
}
