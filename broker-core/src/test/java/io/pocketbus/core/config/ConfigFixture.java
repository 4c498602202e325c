package io.pocketbus.core.config;

import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Loads files written by a test, and closes the namespaces afterwards. */
@Timeout(30)
abstract class ConfigFixture {
    @TempDir
    Path folder;

    private final List<Pocketbus> opened = new ArrayList<>();

    @AfterEach
    void closeNamespaces() {
        opened.forEach(Pocketbus::close);
    }

    static String namespace(String content) {
        return "{\"UserConfig\": {\"Namespaces\": [{\"Name\": \"shop\", " + content + "}]}}";
    }

    static String subscription(String content) {
        return namespace("\"Topics\": [{\"Name\": \"t\", \"Subscriptions\": [{\"Name\": \"s\", " + content + "}]}]");
    }

    static String rule(String properties) {
        return subscription("\"Rules\": [{\"Name\": \"r\", \"Properties\": {" + properties + "}}]");
    }

    Path file(String json) throws IOException {
        return Files.writeString(folder.resolve("Config.json"), json);
    }

    Pocketbus open(Pocketbus.Builder builder) {
        Pocketbus bus = builder.build();
        opened.add(bus);
        return bus;
    }

    ServiceBusAdministrationClient load(String json) throws IOException {
        return open(Pocketbus.builder().config(file(json))).admin();
    }
}
