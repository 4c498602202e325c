package io.pocketbus.internal;

import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusQuotaExceededException;
import io.pocketbus.spi.Scheduler;
import io.pocketbus.spi.SenderLink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;

/** A send that waits for room: until the back end says that there is some, or else by trying again and again. */
public final class PatientSend {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(1);
    private static final Duration LONGEST_PAUSE = Duration.ofSeconds(1);

    private final SenderLink link;
    private final List<ServiceBusMessage> messages;
    private final Scheduler scheduler;
    private volatile boolean timeIsUp;
    private volatile CompletableFuture<?> awaited = CompletableFuture.allOf();

    /** Prepares to wait for room for the messages, of which there is at least one. */
    public PatientSend(SenderLink link, List<ServiceBusMessage> messages, Scheduler scheduler) {
        this.link = link;
        this.messages = messages;
        this.scheduler = scheduler;
    }

    /** Makes the send when there is room, or for the last time when the wait has passed on either clock. */
    public void run(Duration maxWait, Runnable send) {
        CompletableFuture<Void> room = link.whenRoom(messages);
        if (room.isDone() && fits(send)) {
            return;
        }
        Scheduler.Cancellable own = scheduler.schedule(maxWait, Scheduler.Phase.TIMEOUT, this::timeOut);
        Scheduler.Cancellable real = scheduler.scheduleInRealTime(maxWait, this::timeOut);
        try {
            for (Duration pause = FIRST_PAUSE;
                    ;
                    pause = pause.compareTo(LONGEST_PAUSE) < 0 ? pause.plus(pause) : pause) {
                // A back end that saw room and then refused cannot tell, or another sender was quicker.
                await(room.isDone() ? after(pause) : room);
                if (timeIsUp) {
                    send.run();
                    return;
                }
                if (fits(send)) {
                    return;
                }
                room = link.whenRoom(messages);
            }
        } finally {
            own.cancel();
            real.cancel();
        }
    }

    private static boolean fits(Runnable send) {
        try {
            send.run();
            return true;
        } catch (ServiceBusQuotaExceededException full) {
            return false;
        }
    }

    private static CompletableFuture<Boolean> after(Duration pause) {
        return new CompletableFuture<Boolean>().completeOnTimeout(true, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void await(CompletableFuture<?> signal) {
        awaited = signal;
        try {
            if (!timeIsUp) {
                Calls.await(signal.handle((value, failure) -> true));
            }
        } finally {
            signal.cancel(false);
        }
    }

    private void timeOut() {
        timeIsUp = true;
        awaited.cancel(false);
    }
}
