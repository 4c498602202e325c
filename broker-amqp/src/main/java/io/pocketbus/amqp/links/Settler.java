package io.pocketbus.amqp.links;

import io.pocketbus.AmqpEncoded;
import io.pocketbus.MessageLockLostException;
import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.context.Transactions;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.Fields;
import io.pocketbus.amqp.protocol.OutgoingDelivery;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Settlement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.jspecify.annotations.Nullable;

/** Turns a consumer's dispositions into settlements, and answers them (WIRE-16, WIRE-17). */
final class Settler {
    private static final int FRAME_DATA_OFFSET = 4;
    private static final int DISPOSITION_STATE = 4;

    private final ConnectionContext context;
    private final ConsumerLink link;
    private final ReceiverLink entity;
    private final ConsumerActivity activity;

    Settler(ConnectionContext context, ConsumerLink link, ReceiverLink entity, ConsumerActivity activity) {
        this.context = context;
        this.link = link;
        this.entity = entity;
        this.activity = activity;
    }

    void onDisposition(OutgoingDelivery transfer) {
        UUID token = transfer.token();
        if (token == null || link.hasEnded() || transfer.isSettled() || transfer.isPartial()) {
            return;
        }
        DeliveryState state = transfer.clientsState();
        Object outcome = state instanceof TransactionalState transactional ? transactional.getOutcome() : state;
        if (state != null && outcome instanceof Outcome wanted && !isFarewell(transfer, wanted)) {
            // Without its token, the transfer ignores a repeat of the disposition while this one is under way.
            transfer.token(null);
            context.ioThread()
                    .call(
                            () -> settle(token, wanted, state),
                            settled -> confirm(transfer, token, Transactions.answer(state, bare(wanted))),
                            failure -> {
                                context.transactions().failWith(state, failure);
                                answer(transfer, refusal(failure, state));
                                activity.finished(token);
                            });
        } else if (transfer.isSettledByClient()) {
            link.settle(transfer, null);
            activity.finished(token);
        }
    }

    /** Takes back, uncounted, what the client has neither settled nor begun to settle. */
    void releaseUnsettled() {
        List<Delivery> locked = new ArrayList<>();
        for (OutgoingDelivery transfer : link.sender.unsettled()) {
            UUID token = transfer.token();
            try {
                if (token != null && transfer.clientsState() == null && !transfer.isPartial()) {
                    locked.add(entity.findLocked(token));
                }
            } catch (ServiceBusException | IllegalStateException gone) {
                // Its lock has ended, by itself or with its entity.
            }
        }
        entity.release(locked);
    }

    /**
     * A receiver that asked to wait for answers, yet settles as plainly modified without waiting, is closing, as Java's
     * does (WIRE-18). That is no abandon: a closed receiver's locks run on until they expire (LCK-9).
     */
    private boolean isFarewell(OutgoingDelivery transfer, Outcome outcome) {
        return transfer.isSettledByClient()
                && link.sender.asked().getReceiverSettleMode() == ReceiverSettleMode.SECOND
                && outcome instanceof Modified modified
                && !modified.isDeliveryFailed()
                && !modified.isUndeliverableHere()
                && modified.getMessageAnnotations() == null;
    }

    private CompletableFuture<Void> settle(UUID token, Outcome outcome, DeliveryState state) {
        link.authorize();
        if (outcome instanceof Released) {
            release(token);
            return CompletableFuture.allOf();
        }
        return entity.settle(
                entity.findLocked(token),
                settlement(outcome, state),
                context.transactions().of(state));
    }

    private void release(UUID token) {
        try {
            entity.release(List.of(entity.findLocked(token)));
        } catch (MessageLockLostException alreadyFree) {
            // The message is where a release would put it.
        }
    }

    private Settlement settlement(Outcome outcome, DeliveryState state) {
        if (outcome instanceof Modified modified) {
            Object properties = modified.getMessageAnnotations() == null
                    ? null
                    : outcomeFields(state).get(2);
            return Settlement.of(
                    modified.isUndeliverableHere() ? Settlement.Outcome.DEFER : Settlement.Outcome.ABANDON,
                    Fields.named("The properties to modify", properties));
        }
        if (outcome instanceof Rejected rejected) {
            Object info = rejected.getError() == null
                    ? null
                    : fieldsAt(outcomeFields(state), 0).get(2);
            Map<String, @Nullable Object> properties = Fields.named("The properties to modify", info);
            String reason = Fields.text("The reason", properties.remove(Delivery.DEAD_LETTER_REASON));
            String description = Fields.text("The description", properties.remove(Delivery.DEAD_LETTER_DESCRIPTION));
            return new Settlement(Settlement.Outcome.DEAD_LETTER, properties, reason, description);
        }
        if (outcome instanceof Accepted) {
            return Settlement.COMPLETE;
        }
        throw new IllegalArgumentException("A message is settled as accepted, modified, rejected or released.");
    }

    /** Reads the outcome from its frame again, since protonj2 has made longs of its timestamps (WIRE-32). */
    private Fields outcomeFields(DeliveryState state) {
        byte[] frame = context.frame();
        int body = Integer.BYTES * Byte.toUnsignedInt(frame[FRAME_DATA_OFFSET]);
        Fields disposition = context.reader().fieldsOf(new AmqpEncoded(Arrays.copyOfRange(frame, body, frame.length)));
        Fields fields = fieldsAt(disposition, DISPOSITION_STATE);
        return state instanceof TransactionalState ? fieldsAt(fields, 1) : fields;
    }

    private Fields fieldsAt(Fields fields, int index) {
        return context.reader().fieldsOf(Objects.requireNonNull(fields.get(index, AmqpEncoded.class)));
    }

    /** Java wants its kind of outcome back, while JS and .NET take any error in it for a failure. */
    private static Outcome bare(Outcome outcome) {
        if (outcome instanceof Modified modified) {
            return new Modified(modified.isDeliveryFailed(), modified.isUndeliverableHere());
        }
        return outcome instanceof Rejected ? new Rejected() : outcome;
    }

    private DeliveryState refusal(Failure failure, DeliveryState request) {
        if (request instanceof Rejected && context.peer().takesRejectionForDeadLettering()) {
            // Java raises an error for any other kind of answer, and puts the whole answer in its text.
            return new Modified(true, false, Map.of(Symbol.valueOf(failure.condition()), failure.description()));
        }
        return new Rejected(ServerLink.errorOf(failure));
    }

    private void confirm(OutgoingDelivery transfer, UUID token, DeliveryState state) {
        if (!(state instanceof TransactionalState)) {
            answer(transfer, state);
            activity.finished(token);
            return;
        }
        if (transfer.isSettledByClient() || context.peer().needsEveryDispositionSettled()) {
            answer(transfer, state);
        } else {
            // After a rollback the client settles again, for which it must not have forgotten the delivery (WIRE-24).
            transfer.answer(state);
            transfer.token(token);
        }
        // A transaction's consumer is busy until the commit ends the lock.
        context.transactions().onCommit(state, () -> {
            answer(transfer, state);
            activity.finished(token);
        });
    }

    private void answer(OutgoingDelivery transfer, DeliveryState state) {
        if (link.hasEnded() || transfer.isSettled()) {
            return;
        }
        link.settle(transfer, state);
        if (link.credit() == 0) {
            activity.expectCredit();
        }
    }
}
