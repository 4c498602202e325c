package io.pocketbus.explorer;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.explorer.api.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds {@code openapi.json} to what the API does. */
class OpenApiTest extends ExplorerFixture {
    private final JsonNode description = get("openapi.json");

    @Test
    void itDescribesExactlyTheOperationsAndTheirParameters() {
        Map<String, List<String>> described = new HashMap<>();
        description
                .get("paths")
                .properties()
                .forEach(path -> path.getValue().properties().forEach(method -> {
                    List<String> parameters = new ArrayList<>();
                    method.getValue()
                            .path("parameters")
                            .forEach(parameter -> parameters.add(
                                    resolve(parameter).get("name").asText()));
                    if (method.getValue().has("requestBody")) {
                        parameters.add("BODY");
                    }
                    described.put(
                            method.getKey().toUpperCase(Locale.ROOT) + " "
                                    + path.getKey().substring(1),
                            parameters);
                }));

        assertThat(described).isEqualTo(Api.routes(bus).signatures());
    }

    @Test
    void answersHaveOnlyTheFieldsThatItDescribes() {
        bus.admin().createTopic("events");
        bus.admin()
                .createSubscription(
                        "events",
                        "all",
                        SubscriptionOptions.builder().requiresSession(true).build());
        post(
                "messages?path=events",
                "{`messageId`: `m`, `sessionId`: `s`, `timeToLive`: `PT1H`, `properties`: {`n`: 1}}");
        post("faults", "{`operation`: `peek`, `effect`: `timeout`}");
        String all = "?path=events/subscriptions/all";

        for (String operation : List.of(
                "namespace",
                "events",
                "live",
                "settings",
                "entities",
                "entity" + all,
                "rules" + all,
                "messages" + all,
                "sessions" + all,
                "explain?messageId=m",
                "deadlines",
                "faults")) {
            JsonNode response = description
                    .get("paths")
                    .get("/" + operation.replaceFirst("\\?.*", ""))
                    .at("/get/responses/200");
            check(operation, get(operation), response.at("/content/application~1json/schema"));
        }
    }

    private void check(String place, JsonNode value, JsonNode reference) {
        JsonNode schema = resolve(reference);
        if (schema.has("enum")) {
            assertThat(schema.get("enum")).as(place).contains(value);
        }
        if (value.isArray()) {
            value.forEach(item -> check(place + "[]", item, schema.get("items")));
        }
        List<JsonNode> parts = new ArrayList<>(List.of(schema));
        Stream.of("allOf", "oneOf").forEach(kind -> schema.path(kind).forEach(part -> parts.add(resolve(part))));
        parts.forEach(part -> part.path("required")
                .forEach(name -> assertThat(value.has(name.asText()))
                        .as("%s has %s", place, name)
                        .isTrue()));
        value.properties()
                .forEach(field -> check(
                        place + "." + field.getKey(),
                        field.getValue(),
                        parts.stream()
                                .flatMap(part -> Stream.of(
                                        part.path("properties").get(field.getKey()), part.get("additionalProperties")))
                                .filter(Objects::nonNull)
                                .findFirst()
                                .orElseThrow(
                                        () -> new AssertionError(place + "." + field.getKey() + " is not described"))));
    }

    private JsonNode resolve(JsonNode node) {
        return node.has("$ref") ? description.at(node.get("$ref").asText().substring(1)) : node;
    }
}
