package io.pocketbus.explorer.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pocketbus.admin.EntityKind;
import io.pocketbus.admin.EntityOptions;
import io.pocketbus.admin.QueueOptions;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.admin.SubscriptionOptions;
import io.pocketbus.admin.TopicOptions;
import io.pocketbus.core.Adapters;
import io.pocketbus.core.EntityFigures;
import io.pocketbus.core.Pocketbus;
import io.pocketbus.core.inspect.EntityView;
import io.pocketbus.core.inspect.Inspector;
import io.pocketbus.explorer.json.EntityJson;
import io.pocketbus.explorer.json.Fields;
import io.pocketbus.explorer.json.Json;
import io.pocketbus.explorer.live.Feed;
import io.pocketbus.explorer.web.Call;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.spi.EntityPath;
import java.util.Objects;

/** Queues, topics and subscriptions. */
final class EntitiesApi {
    private final Pocketbus bus;
    private final ServiceBusAdministrationClient admin;
    private final Inspector inspector;
    private final Feed feed;

    EntitiesApi(Pocketbus bus, Feed feed) {
        this.bus = bus;
        this.admin = bus.admin();
        this.inspector = Adapters.inspector(bus);
        this.feed = feed;
    }

    void addTo(Routes routes) {
        routes.json("GET settings", call -> EntityJson.table());
        routes.json(
                "GET entities",
                call -> Json.object().set("entities", Json.array(inspector.entities(), EntityJson::summary)));
        routes.json("POST entities BODY", this::create);
        routes.json("GET entity?path", call -> describe(call.path()));
        routes.json("PATCH entity?path BODY", this::update);
        routes.action("DELETE entity?path", this::delete);
    }

    private JsonNode describe(EntityPath path) {
        EntityView entity = inspector.entity(path);
        EntityFigures figures = bus.figures(path.toString());
        ObjectNode json = EntityJson.summary(entity).put("consumers", figures.consumers());
        EntityFigures.HandlerError error = figures.lastError();
        Json.putIfPresent(json, "lastError", error == null ? null : error.description());
        json.set("settings", EntityJson.settings(entity.options()));
        return json.set("activity", LiveList.write(feed.activityOf(entity.path().toString())));
    }

    private JsonNode create(Call call) {
        Fields body = call.body().allowing("kind", "name", "topic", "settings");
        String name = body.required("name");
        EntityOptions options = EntityJson.change(
                body.choice("kind", EntityKind.class).builder().build(), body.child("settings"));
        if (options instanceof SubscriptionOptions subscription) {
            String topic = body.required("topic");
            admin.createSubscription(topic, name, subscription);
            return describe(new EntityPath(topic, name, null));
        }
        body.allowing("kind", "name", "settings");
        if (options instanceof QueueOptions queue) {
            admin.createQueue(name, queue);
        } else {
            admin.createTopic(name, (TopicOptions) options);
        }
        return describe(EntityPath.parse(name));
    }

    private JsonNode update(Call call) {
        EntityPath path = call.path();
        Fields changes = call.body().allowing("settings").child("settings");
        EntityOptions options = EntityJson.change(inspector.entity(path).options(), changes);
        if (options instanceof QueueOptions queue) {
            admin.updateQueue(path.name(), queue);
        } else if (options instanceof TopicOptions topic) {
            admin.updateTopic(path.name(), topic);
        } else {
            admin.updateSubscription(
                    path.name(), Objects.requireNonNull(path.subscription()), (SubscriptionOptions) options);
        }
        return describe(path);
    }

    private void delete(Call call) {
        EntityPath path = call.path();
        switch (EntityKind.of(inspector.entity(path).options())) {
            case QUEUE -> admin.deleteQueue(path.name());
            case TOPIC -> admin.deleteTopic(path.name());
            case SUBSCRIPTION -> admin.deleteSubscription(path.name(), Objects.requireNonNull(path.subscription()));
        }
    }
}
