package io.pocketbus.admin;

import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A shared access policy of a queue or topic.
 *
 * @param keyName the policy's name
 * @param primaryKey its first key, or null
 * @param secondaryKey its second key, or null
 * @param rights what it grants
 */
public record AuthorizationRule(
        String keyName,
        @Nullable String primaryKey,
        @Nullable String secondaryKey,
        Set<Right> rights) {
    /** What a policy can grant. */
    public enum Right {
        /** Managing the entity. */
        MANAGE,
        /** Sending to it. */
        SEND,
        /** Receiving from it. */
        LISTEN
    }

    /** Copies the rights. */
    public AuthorizationRule {
        Objects.requireNonNull(keyName, "keyName");
        rights = Set.copyOf(rights);
    }

    /** Describes the policy without its keys, which are secrets. */
    @Override
    public String toString() {
        return "AuthorizationRule[keyName=" + keyName + ", rights=" + rights + "]";
    }
}
