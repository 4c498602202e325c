package io.pocketbus.core.memory;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A number of heap bytes that one or more namespaces draw on. A send is refused once it is spent. Work that is under
 * way may overdraw it, each kind a little further than the work that feeds it, so that what is accepted can be finished.
 */
public final class MemoryBudget {
    /** The rest of the heap is for the application, and for the slack that collectors need. */
    private static final MemoryBudget SHARED =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 5 * 2);

    /** Overdrafts are counted in parts of the budget, of which there are this many. */
    private static final int PARTS = 32;

    private static final int HANDLER_PARTS = 2;
    private static final int FAN_OUT_PARTS = 3;
    private static final int CEILING_PARTS = 8;

    private final long limit;
    private final AtomicLong drawn = new AtomicLong();
    private final Set<Account> accounts = ConcurrentHashMap.newKeySet();

    /** The accounts whose holders are to be told, once, when another gives something back. */
    private final Set<Account> waiting = ConcurrentHashMap.newKeySet();

    private final ReferenceQueue<Holder> collected = new ReferenceQueue<>();

    /** Creates a budget of the given size. */
    public MemoryBudget(long limit) {
        this.limit = limit;
    }

    /** Returns the default budget: two fifths of the maximum heap, for all of the JVM's namespaces together. */
    public static MemoryBudget shared() {
        return SHARED;
    }

    /** Opens an account, which closes by itself if its holder is garbage-collected. */
    public Account open(Holder holder) {
        closeCollectedAccounts();
        Account account = new Account(holder);
        accounts.add(account);
        return account;
    }

    private void closeCollectedAccounts() {
        for (Reference<?> gone = collected.poll(); gone != null; gone = collected.poll()) {
            ((Account) gone).close();
        }
    }

    /** A namespace, as the budget knows it. */
    public interface Holder {
        /** Hears that another namespace has freed memory. It is called under that one's lock, so it must not block. */
        void othersFreedMemory();
    }

    /** One namespace's use of the budget, guarded by that namespace's lock. */
    public final class Account extends WeakReference<Holder> {
        /** Drawing ahead in steps keeps the shared counter off the path of small messages. */
        private static final long STEP = 16 * 1024;

        private long used;
        private volatile long granted;

        private Account(Holder holder) {
            super(holder, collected);
        }

        /** Returns the size of the whole budget. */
        public long limit() {
            return limit;
        }

        /** Returns the bytes that this namespace holds. */
        public long used() {
            return used;
        }

        /** Tells whether the budget has room for this many more bytes. */
        public boolean hasRoomFor(long bytes) {
            return bytes <= free();
        }

        /**
         * Tells whether a processor's handler may take this many bytes. While there is any headroom it may take up to
         * half the budget, or a message larger than the headroom could never be passed on, and so never be freed.
         */
        public boolean hasHeadroomForHandler(long bytes) {
            return isWithin(HANDLER_PARTS) && bytes <= limit / 2;
        }

        /** Tells whether a topic may copy one more message, without waiting for earlier copies to go. */
        public boolean hasHeadroomForFanOut() {
            return isWithin(FAN_OUT_PARTS);
        }

        /** Tells whether the budget is overdrawn by a quarter, from where nothing may grow that need not. */
        public boolean isAtCeiling() {
            return !isWithin(CEILING_PARTS);
        }

        /** Records bytes taken, or with a negative number, given back. It never refuses. */
        public void add(long bytes) {
            used += bytes;
            long spare = granted - used;
            if (spare < 0 || spare > 2 * STEP) {
                draw(STEP - spare);
                granted = used + STEP;
            }
        }

        /** Has the holder told when next another namespace frees memory. Ask before looking for room, to miss none. */
        public void watchOthers() {
            waiting.add(this);
        }

        /** Takes back what namespaces held that were garbage-collected without having been closed. */
        public void reclaimAbandoned() {
            closeCollectedAccounts();
        }

        /** Gives everything back. The account must not be used afterwards. */
        public void close() {
            if (accounts.remove(this)) {
                waiting.remove(this);
                draw(-granted);
                clear();
            }
        }

        private void draw(long bytes) {
            drawn.addAndGet(bytes);
            if (bytes < 0) {
                waiting.forEach(this::tellOnce);
            }
        }

        private void tellOnce(Account other) {
            Holder holder = other.get();
            if (!other.equals(this) && holder != null && waiting.remove(other)) {
                holder.othersFreedMemory();
            }
        }

        private boolean isWithin(int overdraftParts) {
            return -free() <= limit / PARTS * overdraftParts;
        }

        private long free() {
            return limit - drawn.get() + granted - used;
        }
    }
}
