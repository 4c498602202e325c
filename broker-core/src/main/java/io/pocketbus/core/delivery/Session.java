package io.pocketbus.core.delivery;

import io.pocketbus.core.collect.Chain;
import io.pocketbus.core.collect.MessageSet;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The messages that share a session id, with their state and their holder (SES-5). */
public final class Session extends Chain.Link<Session> {
    private final String id;
    private final String key;
    private final AvailableMessages available;
    private final MessageSet<StoredMessage> messages = new MessageSet<>();
    private @Nullable SessionHold hold;
    private byte @Nullable [] state;
    private long stateUpdatedAt;

    Session(String id, String key, AvailableMessages available) {
        this.key = key;
        this.id = id;
        this.available = available;
    }

    /** Returns what two session ids have in common if they name one session: ids ignore case (SES-20). */
    public static String keyOf(String id) {
        // Most ids are their own key, which this finds out for far less than toLowerCase does.
        for (int i = 0; i < id.length(); i++) {
            char c = id.charAt(i);
            if (c >= 0x80 || (c >= 'A' && c <= 'Z')) {
                return id.toLowerCase(Locale.ROOT);
            }
        }
        return id;
    }

    public static long sizeOf(byte @Nullable [] state) {
        return state == null ? 0 : state.length;
    }

    /** Returns the id as it was first spelt. */
    public String id() {
        return id;
    }

    public String key() {
        return key;
    }

    /** Returns the state itself, which the caller must not change. */
    public byte @Nullable [] state() {
        return state;
    }

    public long stateUpdatedAt() {
        return stateUpdatedAt;
    }

    public @Nullable SessionHold hold() {
        return hold;
    }

    /** Returns every message, whether available, locked or deferred. */
    public MessageSet<StoredMessage> messages() {
        return messages;
    }

    AvailableMessages available() {
        return available;
    }

    boolean hasUnlockedMessages() {
        return messages.size() > (hold == null ? 0 : hold.unsettled().size());
    }

    void setHold(@Nullable SessionHold value) {
        hold = value;
    }

    void setState(byte @Nullable [] value, long now) {
        state = value;
        stateUpdatedAt = now;
    }
}
