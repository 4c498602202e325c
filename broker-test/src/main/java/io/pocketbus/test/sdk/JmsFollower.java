package io.pocketbus.test.sdk;

import io.pocketbus.core.hooks.Hooks;
import io.pocketbus.core.hooks.Observer;
import java.util.concurrent.TimeUnit;
import org.apache.qpid.jms.JmsMessageConsumer;
import org.apache.qpid.jms.message.facade.JmsMessageFacade;
import org.apache.qpid.jms.tracing.JmsTracer;
import org.apache.qpid.jms.tracing.TraceableMessage;
import org.jspecify.annotations.Nullable;

/**
 * Tells a namespace what its endpoint cannot see of Qpid JMS: when a listener runs, what it throws, which thread has
 * received a message, and which sends are still on their way. It is a tracer because that is Qpid's one hook around these.
 */
final class JmsFollower implements JmsTracer {
    private static final String HANDLING = "pocketbus.handling";

    /** A send that fails inside the client is never reported as complete. */
    private static final long LONGEST_SEND_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Hooks hooks;
    private int unansweredSends;
    private long lastNews;

    JmsFollower(Hooks hooks) {
        this.hooks = hooks;
        hooks.scheduler().onShutdown(hooks.idleness().addProbe(this::findsQuiet)::cancel);
    }

    @Override
    public synchronized void initSend(TraceableMessage message, String address) {
        unansweredSends++;
        lastNews = System.nanoTime();
    }

    @Override
    public synchronized void completeSend(TraceableMessage message, @Nullable String outcome) {
        unansweredSends = Math.max(0, unansweredSends - 1);
        lastNews = System.nanoTime();
        notifyAll();
    }

    @Override
    public void syncReceive(TraceableMessage message, String address, DeliveryOutcome outcome) {
        if (outcome == DeliveryOutcome.DELIVERED && !isInSpringContainer()) {
            hooks.idleness().receivedRemotely(JmsFollower::awaitsMore);
        }
    }

    @Override
    public void asyncDeliveryInit(TraceableMessage message, String address) {
        message.setTracingContext(
                HANDLING, new Handling(address, hooks.idleness().beginRemoteHandler()));
    }

    @Override
    public void asyncDeliveryComplete(TraceableMessage message, DeliveryOutcome outcome, @Nullable Throwable failure) {
        if (message.removeTracingContext(HANDLING) instanceof Handling handling) {
            Observer observer = hooks.observer();
            if (failure != null && observer != null) {
                String id = message instanceof JmsMessageFacade facade ? facade.getMessageId() : null;
                observer.handlerFailed(handling.address(), id, failure);
            }
            handling.end().run();
        }
    }

    /** Each connection closes its factory's tracer, which the others still need. */
    @Override
    public void close() {}

    /** A container's threads also pause and stop, which only broker-spring can follow. */
    private static boolean isInSpringContainer() {
        return StackWalker.getInstance()
                .walk(frames ->
                        frames.anyMatch(frame -> frame.getClassName().startsWith("org.springframework.jms.listener.")));
    }

    /** Tells whether the frame waits for the next message, or for the next task of a pool such as a web server's. */
    private static boolean awaitsMore(StackTraceElement frame) {
        return frame.getClassName().equals(JmsMessageConsumer.class.getName())
                ? frame.getMethodName().equals("dequeue")
                : frame.getClassName().endsWith("ThreadPoolExecutor")
                        && frame.getMethodName().equals("getTask");
    }

    private synchronized boolean findsQuiet() {
        if (unansweredSends == 0) {
            return true;
        }
        if (!Monitors.waitUntil(this, lastNews + LONGEST_SEND_NANOS)) {
            unansweredSends = 0;
        }
        return false;
    }

    private record Handling(String address, Runnable end) {}
}
