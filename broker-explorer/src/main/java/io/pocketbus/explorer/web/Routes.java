package io.pocketbus.explorer.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.explorer.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The API's operations. Each is declared with its query parameters, as {@code GET message?path&sequenceNumber}, and with
 * {@code BODY} after them if it reads one.
 */
public final class Routes {
    private static final Pattern SEPARATOR = Pattern.compile("[ ?&]");

    private static final String BODY = "BODY";

    private record Route(String method, String name, List<String> parameters, Consumer<Call> operation) {}

    private final List<Route> routes = new ArrayList<>();

    /** Adds an operation that answers with one JSON value. */
    public void json(String signature, Function<Call, JsonNode> operation) {
        add(signature, call -> call.respond(200, operation.apply(call)));
    }

    /** Adds an operation that has nothing to tell, and so answers with an empty object. */
    public void action(String signature, Consumer<Call> operation) {
        json(signature, call -> {
            operation.accept(call);
            return Json.object();
        });
    }

    /** Adds an operation that answers by itself. */
    public void add(String signature, Consumer<Call> operation) {
        List<String> parts = List.of(SEPARATOR.split(signature));
        routes.add(new Route(parts.get(0), parts.get(1), parts.subList(2, parts.size()), operation));
    }

    /** Returns each operation's method and name, with its parameters and any {@code BODY}. */
    public Map<String, List<String>> signatures() {
        return routes.stream().collect(Collectors.toMap(route -> route.method + " " + route.name, Route::parameters));
    }

    void run(String name, Call call) {
        Route route = find(call.request().method(), name);
        List<String> query =
                route.parameters.stream().filter(each -> !each.equals(BODY)).toList();
        String remedy = "Its query takes " + (query.isEmpty() ? "nothing" : String.join(", ", query)) + ".";
        for (String parameter : call.request().query().keySet()) {
            if (query.stream().noneMatch(parameter::equalsIgnoreCase)) {
                throw new IllegalArgumentException(
                        route.method + " " + name + " has no parameter '" + parameter + "'. " + remedy);
            }
        }
        // A caller who names messages or an entity in the body of a purge or a reset does not mean all of them.
        if (!route.parameters.contains(BODY) && !call.body().all().isEmpty()) {
            throw new IllegalArgumentException(route.method + " " + name + " takes no body. " + remedy);
        }
        route.operation.accept(call);
    }

    private Route find(String method, String name) {
        List<String> methods = new ArrayList<>();
        for (Route route : routes) {
            if (route.name.equals(name)) {
                if (route.method.equals(method)) {
                    return route;
                }
                methods.add(route.method);
            }
        }
        throw methods.isEmpty()
                ? new Refusal(404, "The API has no operation '" + name + "'. They are listed in api/openapi.json.")
                : new Refusal(405, "'" + name + "' takes " + String.join(" or ", methods) + ", not " + method + ".");
    }
}
