package io.pocketbus.admin;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A namespace.
 *
 * @param name its name
 * @param alias its disaster-recovery alias, or null
 * @param messagingSku its tier: {@code Basic}, {@code Standard} or {@code Premium}
 * @param messagingUnits its messaging units on Premium, otherwise 0
 * @param namespaceType its kind, which for Service Bus is {@code Messaging}
 * @param createdAt when it was created
 * @param modifiedAt when it last changed
 */
public record NamespaceProperties(
        String name,
        @Nullable String alias,
        String messagingSku,
        int messagingUnits,
        String namespaceType,
        Instant createdAt,
        Instant modifiedAt) {}
