package io.pocketbus.test.sdk;

import org.jspecify.annotations.Nullable;

/**
 * What a thread's present work descends from.
 *
 * @param follower the namespace's follower, or null if it descends from no test
 * @param fromSdk whether the SDK set it going, which makes it work to wait for
 */
record Lineage(@Nullable SdkFollower follower, boolean fromSdk) {
    static final Lineage NONE = new Lineage(null, false);

    private static final ThreadLocal<Lineage> OF_THREAD = new InheritableThreadLocal<>() {
        @Override
        protected Lineage initialValue() {
            return NONE;
        }

        @Override
        protected Lineage childValue(Lineage parent) {
            // A new thread may serve a pool long after the work that started it.
            return new Lineage(parent.follower, false);
        }
    };

    static Lineage current() {
        return OF_THREAD.get();
    }

    /** Makes this the thread's lineage, and returns the one before. */
    Lineage adopt() {
        Lineage before = OF_THREAD.get();
        OF_THREAD.set(this);
        return before;
    }
}
