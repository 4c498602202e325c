package io.pocketbus.core.engine;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.admin.EntityStatus;
import io.pocketbus.core.entity.Destination;
import io.pocketbus.core.policy.Statuses;
import io.pocketbus.core.routing.Admission;
import io.pocketbus.core.runtime.Context;
import io.pocketbus.core.runtime.RoomWaits;
import io.pocketbus.spi.Handlers;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/** A sender that waits until a queue or topic has room for its messages. It is only told so, and then sends. */
final class WaitingSend implements RoomWaits.Waiter {
    private final Destination to;
    private final Admission.Demand demand;
    private final BooleanSupplier senderIsClosed;
    private final boolean byHandler = Handlers.isRunningOnThisThread();
    private final CompletableFuture<Void> room = new CompletableFuture<>();

    WaitingSend(Destination to, List<ServiceBusMessage> messages, BooleanSupplier senderIsClosed) {
        this.to = to;
        this.senderIsClosed = senderIsClosed;
        demand = Admission.demandOf(to, messages);
    }

    CompletableFuture<Void> await() {
        Context context = to.context();
        if (!hasRoom()) {
            context.freeWhatHasExpired();
        }
        if (hasRoom()) {
            return Operations.DONE;
        }
        context.roomWaits().add(this);
        // A lock that runs out on a last delivery makes room too.
        context.addWatchers(1);
        return room;
    }

    /** It also stops waiting if it has been cancelled, or if its send would now fail for another reason. */
    @Override
    public boolean hasRoom() {
        return room.isDone()
                || senderIsClosed.getAsBoolean()
                || to.isDeleted()
                || to.context().journal().hasFailed()
                || Statuses.is(EntityStatus.SEND_DISABLED, to.options().status())
                || Admission.hasRoom(to, demand, byHandler);
    }

    @Override
    public void resume() {
        to.context().addWatchers(-1);
        room.complete(null);
    }
}
