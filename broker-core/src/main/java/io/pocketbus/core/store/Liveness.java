package io.pocketbus.core.store;

import io.pocketbus.core.journal.Effect;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Estimates what share of the effects on disk still matters, which tells when a snapshot would pay. */
final class Liveness {
    private static final int SMALL_EFFECT_BYTES = 16;
    private static final int DEFINITION_BYTES = 400;

    private final Map<List<String>, Long> sessionStates = new HashMap<>();
    private long total;
    private long live;

    /** Counts an effect of a snapshot, in which everything matters. */
    void addKept(Effect effect) {
        long liveBefore = live;
        long totalBefore = total;
        add(effect);
        live = liveBefore + total - totalBefore;
    }

    /** Counts an effect of a log. What is neither a message, an id nor a state counts as dead until a snapshot keeps it. */
    void add(Effect effect) {
        total += SMALL_EFFECT_BYTES;
        if (effect instanceof Effect.MessageStored it) {
            grow(it.message().content().sizeInBytes());
        } else if (effect instanceof Effect.MessageRemoved it) {
            live -= SMALL_EFFECT_BYTES + it.content().sizeInBytes();
        } else if (effect instanceof Effect.IdSeen it) {
            grow(it.key().length());
        } else if (effect instanceof Effect.IdForgotten it) {
            live -= SMALL_EFFECT_BYTES + it.key().length();
        } else if (effect instanceof Effect.SessionStateSet it) {
            List<String> session = List.of(it.entity(), it.sessionId());
            byte[] state = it.state();
            Long replaced =
                    state == null ? sessionStates.remove(session) : sessionStates.put(session, grow(state.length));
            live -= replaced == null ? 0 : replaced;
        } else if (effect instanceof Effect.EntityPut || effect instanceof Effect.RulePut) {
            total += DEFINITION_BYTES;
        }
    }

    /** Returns a number from 0 to 1. */
    double share() {
        return total == 0 ? 1 : (double) Math.max(live, 0) / total;
    }

    private long grow(long bytes) {
        total += bytes;
        live += SMALL_EFFECT_BYTES + bytes;
        return SMALL_EFFECT_BYTES + bytes;
    }
}
