package io.pocketbus.test.sdk;

import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Hooks;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Puts the test kit into Reactor's global hooks. They change nothing for work that does not descend from the SDK. */
final class ReactorHooks {
    private static final String KEY = "io.pocketbus";

    private static volatile boolean anyDecorated;

    private ReactorHooks() {}

    /** Installs the hooks, or puts them back if another test has reset them. */
    static synchronized void install() {
        Hooks.onEachOperator(KEY, operator -> Dialling.follow(LockEnds.follow(SdkDelay.mark(operator))));
        Hooks.onOperatorError(KEY, ReactorHooks::noteFailedAssertion);
        Schedulers.onScheduleHook(KEY, task -> FollowedTask.wrap(task, lineageOfNewTask()));
        if (Schedulers.addExecutorServiceDecorator(KEY, ReactorHooks::decorate)) {
            anyDecorated = false;
            Schedulers.parallel();
            if (!anyDecorated) {
                // The shared schedulers are older than the decorator. This makes new ones, and lets the old go on.
                Schedulers.setFactoryWithSnapshot(new Schedulers.Factory() {});
            }
        }
    }

    private static ScheduledExecutorService decorate(Scheduler scheduler, ScheduledExecutorService executor) {
        anyDecorated = true;
        return new FollowedExecutor(executor, scheduler.toString().contains("\"reactor-executor\""));
    }

    private static Lineage lineageOfNewTask() {
        Lineage lineage = Lineage.current();
        if (lineage.fromSdk() || !SdkFollower.anyIsOpen()) {
            return lineage;
        }
        List<String> callers = Callers.sdkClasses();
        SdkFollower follower = callers.isEmpty() ? null : SdkFollower.forThreadBoundTo(lineage.follower());
        if (follower == null) {
            return lineage;
        }
        if (callers.contains("SynchronousReceiver") || callers.contains("SynchronousMessageSubscriber")) {
            follower.blockingReceiverUsed();
        }
        return new Lineage(follower, true);
    }

    /** The SDK catches only exceptions from a handler, so an error arrives here, whichever tracer the SDK has. */
    private static Throwable noteFailedAssertion(Throwable failure, @Nullable Object value) {
        if (failure instanceof AssertionError) {
            SdkFollower.handlerFailed(null, failure);
        }
        return failure;
    }
}
