package io.pocketbus.core.engine;

import io.pocketbus.MessageSizeExceededException;
import io.pocketbus.core.delivery.Session;
import io.pocketbus.core.delivery.SessionHold;
import io.pocketbus.core.delivery.Sessions;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.hooks.Call;
import io.pocketbus.core.routing.Admission;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.spi.SessionLock;
import io.pocketbus.spi.Transaction;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What the holder of a session can do with it, apart from receiving: renew its lock, and read and write its state. */
final class EngineSession implements SessionLock {
    private final EngineConnection connection;
    private final EngineReceiver link;
    private final Context context;
    private final Operations operations;
    private final Destination root;
    private final Sessions sessions;
    private final SessionHold hold;
    private final String id;

    /** Takes the id as the receiver spelt it, if it named one. */
    EngineSession(
            EngineConnection connection,
            EngineReceiver link,
            Destination root,
            Sessions sessions,
            SessionHold hold,
            String id) {
        this.connection = connection;
        this.link = link;
        this.root = root;
        this.sessions = sessions;
        this.hold = hold;
        this.id = id;
        context = connection.namespace().context();
        operations = connection.namespace().operations();
    }

    @Override
    public String sessionId() {
        return id;
    }

    @Override
    public Instant lockedUntil() {
        return context.instantAt(hold.shownUntil());
    }

    @Override
    public CompletableFuture<Instant> renew() {
        return link.hooked(
                Call.Kind.RENEW_LOCK, null, () -> CompletableFuture.completedFuture(operations.call(this::renewLock)));
    }

    @Override
    public CompletableFuture<byte @Nullable []> getState() {
        return link.hooked(Call.Kind.SESSION_STATE, null, this::readState);
    }

    @Override
    public CompletableFuture<Void> setState(byte @Nullable [] state, @Nullable Transaction transaction) {
        return link.hooked(Call.Kind.SESSION_STATE, transaction, () -> writeState(state, transaction));
    }

    Session session() {
        return hold.session();
    }

    void requireHeld() {
        sessions.requireHeld(hold);
    }

    void storeState(byte @Nullable [] state) {
        sessions.setState(session(), state);
    }

    void release(String why) {
        sessions.release(hold, why);
    }

    private Instant renewLock() {
        link.resolve();
        sessions.renew(hold);
        return lockedUntil();
    }

    private CompletableFuture<byte @Nullable []> readState() {
        byte[] state;
        operations.enter();
        try {
            link.resolve();
            state = session().state();
        } finally {
            operations.exit();
        }
        return operations.whenDurable(
                CompletableFuture.<byte @Nullable []>completedFuture(state == null ? null : state.clone()));
    }

    private CompletableFuture<Void> writeState(byte @Nullable [] state, @Nullable Transaction transaction) {
        checkSize(state);
        byte[] copy = state == null ? null : state.clone();
        operations.run(() -> {
            link.resolve();
            // Until the commit, the old state is still there too.
            long growth = Session.sizeOf(copy)
                    - (transaction == null ? Session.sizeOf(session().state()) : 0);
            if (growth > 0) {
                Admission.checkQuota(root, 0, growth);
                context.requireMemory(growth);
            }
            if (transaction == null) {
                storeState(copy);
            } else {
                connection.own(transaction).setState(root, this, copy);
            }
        });
        return operations.acknowledge(transaction);
    }

    /** State may be as large as the tier's largest message (SES-18). */
    private void checkSize(byte @Nullable [] state) {
        int limit = context.tier().largestMessageBytes();
        if (Session.sizeOf(state) > limit) {
            throw new MessageSizeExceededException("A session's state takes at most " + limit + " bytes on the "
                    + context.tier().label() + " tier (100 MB on Premium), but this has " + Session.sizeOf(state)
                    + ". Store a reference to it instead.");
        }
    }
}
