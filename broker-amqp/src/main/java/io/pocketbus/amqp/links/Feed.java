package io.pocketbus.amqp.links;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.context.ConnectionContext;
import io.pocketbus.amqp.context.Consumers;
import io.pocketbus.amqp.errors.Failure;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.amqp.messages.OutgoingMessages;
import io.pocketbus.amqp.peers.Pace;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.EntityPath;
import io.pocketbus.spi.ReceiverLink;
import io.pocketbus.spi.Scheduler;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Turns a consumer's credit into receives, and what they give into transfers (WIRE-10). */
final class Feed implements Consumers.Consumer {
    /** Messages are taken in portions, so that a client which stops reading is left holding few. */
    private static final int LARGEST_PORTION = 64;

    private static final int PORTION_BYTES = 256 * 1024;

    /** A tag is a lock token (WIRE-12), and a message that was deleted has none. */
    private static final byte[] NO_TAG = {};

    private final ConnectionContext context;
    private final ConsumerLink link;
    private final ReceiverLink entity;
    private final EntityPath path;
    private final OutgoingMessages messages;
    private final ConsumerActivity activity;
    private final Pace pace;
    /** Handed over by the broker and not yet wholly given to the socket. The first may be on its way. */
    private final Deque<Delivery> taken = new ArrayDeque<>();

    /** How many messages of the last one's size make a portion. The first comes alone, since its size is unknown. */
    private int portion = 1;

    private boolean firstIsOnItsWay;
    private Scheduler.@Nullable Activity pause;
    private @Nullable CompletableFuture<List<Delivery>> waiting;

    Feed(
            ConnectionContext context,
            ConsumerLink link,
            ReceiverLink entity,
            EntityPath path,
            ConsumerActivity activity,
            Pace pace) {
        this.context = context;
        this.link = link;
        this.entity = entity;
        this.path = path;
        messages = new OutgoingMessages(context.clock(), context.peer(), path);
        this.activity = activity;
        this.pace = pace;
    }

    void pump() {
        try {
            sendAndReceive();
        } catch (ServiceBusException | CompletionException | IllegalStateException e) {
            link.receiveFailed(Failure.of(e));
        }
    }

    @Override
    public String linkName() {
        return link.sender.asked().getName();
    }

    @Override
    public EntityPath path() {
        return path;
    }

    @Override
    public ReceiverLink entity() {
        return entity;
    }

    @Override
    public void forgetEndedLocks() {
        activity.forgetEndedLocks();
    }

    @Override
    public void stop() {
        CompletableFuture<List<Delivery>> receive = waiting;
        waiting = null;
        if (receive != null && !receive.cancel(false) && !receive.isCompletedExceptionally()) {
            take(receive.join());
        }
        releaseTaken();
        activity.stop();
        if (pause != null) {
            pause.end();
        }
    }

    private void sendAndReceive() {
        while (true) {
            collect();
            if (!sendTaken()) {
                break;
            }
            if (waiting != null) {
                if (!link.sender.isDraining()) {
                    break;
                }
                if (cancelReceive()) {
                    activity.drained();
                    link.finishDrain();
                    break;
                }
            } else if (!startReceive()) {
                break;
            }
        }
        if (link.credit() == 0 && !link.isMidTransfer()) {
            cancelReceive();
            releaseTaken();
        }
    }

    /** Returns false if the link has to pause first. */
    private boolean startReceive() {
        link.authorize();
        int count = Math.min(pace.allow(link.credit()), portion);
        if (count == 0) {
            activity.expectCredit();
            pause();
            return false;
        }
        CompletableFuture<List<Delivery>> receive = entity.receive(count);
        waiting = receive;
        if (!receive.isDone()) {
            context.ioThread().whenDone(receive, link::wake);
            activity.creditArrived();
        }
        return true;
    }

    /** The namespace stays busy meanwhile, since there may be messages that the client has asked for. */
    private void pause() {
        if (pause == null) {
            Scheduler.Activity paused = context.broker().scheduler().beginActivity();
            pause = paused;
            context.ioThread().schedule(Pace.PAUSE_MILLIS, () -> {
                pause = null;
                paused.run(link::wake);
            });
        }
    }

    /** Takes the result of the waiting receive, if it has one. */
    private void collect() {
        if (waiting != null && waiting.isDone()) {
            List<Delivery> deliveries = waiting.join();
            waiting = null;
            take(deliveries);
            link.authorize();
            activity.handedOver(deliveries);
        }
    }

    /** A message that was deleted on receipt no longer counts in the namespace, so it has to count here. */
    private void take(List<Delivery> deliveries) {
        for (Delivery delivery : deliveries) {
            taken.add(delivery);
            context.budget().holdShared(sizeOf(delivery));
            portion = Math.min(LARGEST_PORTION, 1 + PORTION_BYTES / (1 + sizeOf(delivery)));
        }
    }

    private static int sizeOf(Delivery delivery) {
        return delivery.message().sizeInBytes();
    }

    /** Returns whether the link could take more. */
    private boolean sendTaken() {
        while (true) {
            boolean canSend = link.canSend();
            if (firstIsOnItsWay && !link.isMidTransfer()) {
                firstIsOnItsWay = false;
                Delivery sent = taken.removeFirst();
                context.budget().holdShared(-sizeOf(sent));
                context.output().queued(entity, sent);
            }
            if (!canSend || taken.isEmpty()) {
                return canSend;
            }
            Delivery next = taken.getFirst();
            UUID token = next.lockToken();
            ByteBuffer message = messages.received(next);
            link.checkSize(message);
            // Sending may cut the client off, and stop() must then find this set in order to clear it.
            firstIsOnItsWay = true;
            link.send(token == null ? NO_TAG : DotNet.guidBytes(token), link.deletesOnReceipt(), message)
                    .token(token);
            pace.sent(link.credit());
        }
    }

    /** Returns false if the receive has its result, which a pump will collect. */
    private boolean cancelReceive() {
        if (waiting != null && !waiting.cancel(false)) {
            return false;
        }
        waiting = null;
        return true;
    }

    private void releaseTaken() {
        if (!taken.isEmpty()) {
            List<Delivery> unsent = List.copyOf(taken);
            taken.clear();
            firstIsOnItsWay = false;
            unsent.forEach(delivery -> context.budget().holdShared(-sizeOf(delivery)));
            entity.release(unsent);
            unsent.forEach(delivery -> activity.finished(delivery.lockToken()));
        }
    }
}
