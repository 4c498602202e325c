package io.pocketbus.amqp.links;

import io.pocketbus.ServiceBusException;
import io.pocketbus.amqp.messages.DotNet;
import io.pocketbus.spi.Delivery;
import io.pocketbus.spi.ReceiverLink;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Turns a consumer's credit into receives, and what they give into transfers (WIRE-10). */
final class Feed {
    /** Messages are taken in portions, so that a client which stops reading is left holding few. */
    private static final int PORTION = 64;

    private final Client client;
    private final ConsumerLink link;
    private final ReceiverLink entity;
    private final ConsumerActivity activity;
    private final Pace pace;
    /** Handed over by the broker and not yet wholly given to the socket. The first may be on its way. */
    private final Deque<Delivery> taken = new ArrayDeque<>();

    private boolean firstIsOnItsWay;
    private boolean paused;
    private @Nullable CompletableFuture<List<Delivery>> waiting;
    private long untagged;

    Feed(Client client, ConsumerLink link, ReceiverLink entity, ConsumerActivity activity, Pace pace) {
        this.client = client;
        this.link = link;
        this.entity = entity;
        this.activity = activity;
        this.pace = pace;
    }

    void pump() {
        try {
            sendAndReceive();
        } catch (ServiceBusException | CompletionException | IllegalStateException e) {
            link.fail(Failure.of(e));
        }
    }

    void forgetEndedLocks() {
        activity.forgetEndedLocks();
    }

    /** Gives back whatever the client has not been sent. */
    void stop() {
        CompletableFuture<List<Delivery>> receive = waiting;
        waiting = null;
        if (receive != null && !receive.cancel(false) && !receive.isCompletedExceptionally()) {
            taken.addAll(receive.join());
        }
        releaseTaken();
        activity.stop();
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
        int count = Math.min(pace.allow(link.credit()), PORTION);
        if (count == 0) {
            activity.expectCredit();
            if (!paused) {
                paused = true;
                client.schedule(Pace.PAUSE_MILLIS, () -> {
                    paused = false;
                    link.wake();
                });
            }
            return false;
        }
        CompletableFuture<List<Delivery>> receive = entity.receive(count);
        waiting = receive;
        if (!receive.isDone()) {
            client.whenDone(receive, link::wake);
            activity.creditArrived();
        }
        return true;
    }

    /** Takes the result of the waiting receive, if it has one. */
    private void collect() {
        if (waiting != null && waiting.isDone()) {
            List<Delivery> deliveries = waiting.join();
            waiting = null;
            taken.addAll(deliveries);
            link.authorize();
            activity.handedOver(deliveries);
        }
    }

    /** Returns whether the link could take more. */
    private boolean sendTaken() {
        while (true) {
            boolean canSend = link.canSend();
            if (firstIsOnItsWay && !link.isMidTransfer()) {
                firstIsOnItsWay = false;
                client.unflushed.add(entity, taken.removeFirst());
            }
            if (!canSend || taken.isEmpty()) {
                return canSend;
            }
            Delivery next = taken.getFirst();
            UUID token = next.lockToken();
            byte[] tag = DotNet.guidBytes(token != null ? token : new UUID(0, ++untagged));
            link.send(tag, link.deletesOnReceipt(), client.encode(next, true)).setLinkedResource(token);
            firstIsOnItsWay = true;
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
            entity.release(unsent);
            unsent.forEach(delivery -> activity.finished(delivery.lockToken()));
        }
    }
}
