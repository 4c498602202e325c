package io.pocketbus.core.config;

/** Where in the file something is, as a problem names it: {@code topic "orders", subscription "audit"}. */
record Place(String description) {
    static final Place FILE = new Place("");

    Place entity(String kind, String name) {
        return then(kind + " " + Values.quote(name));
    }

    Place entity(Topology.Definition entity) {
        return entity(EntityFormat.nameOf(entity.kind()), entity.name());
    }

    Place key(Key key) {
        return then(key.toString());
    }

    Place then(String step) {
        return new Place(description.isEmpty() ? step : description + ", " + step);
    }

    String say(String text) {
        return description.isEmpty() ? text : description + ": " + text;
    }
}
