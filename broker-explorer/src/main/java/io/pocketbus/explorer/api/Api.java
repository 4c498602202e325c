package io.pocketbus.explorer.api;

import io.pocketbus.core.Pocketbus;
import io.pocketbus.explorer.live.Feed;
import io.pocketbus.explorer.web.Routes;
import io.pocketbus.explorer.web.Streams;

/** Puts the JSON API together. {@code openapi.json} describes it, and a test holds the two to each other. */
public final class Api {
    private Api() {}

    public static Routes routes(Pocketbus bus) {
        Routes routes = new Routes();
        Feed feed = new Feed(bus);
        Streams streams = new Streams();
        new NamespaceApi(bus, feed, streams).addTo(routes);
        new EntitiesApi(bus, feed).addTo(routes);
        new RulesApi(bus).addTo(routes);
        new ReadingApi(bus, streams).addTo(routes);
        new ChangingApi(bus).addTo(routes);
        new TimeApi(bus).addTo(routes);
        new FaultsApi(bus).addTo(routes);
        return routes;
    }
}
