package io.pocketbus.core.memory;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/** A number of heap bytes that one or more namespaces draw on. */
public final class MemoryBudget {
    /** The rest of the heap is for the application, and for the slack that collectors need. */
    private static final MemoryBudget SHARED =
            new MemoryBudget(Runtime.getRuntime().maxMemory() / 5 * 2);

    private final long limit;
    private final AtomicLong drawn = new AtomicLong();
    private final Set<Account> accounts = ConcurrentHashMap.newKeySet();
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

    /** A namespace, as the budget sees it. */
    public interface Holder {
        /** Frees what has expired, unless the holder is busy: the caller holds another namespace's lock. */
        void tryFreeExpired();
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
            return bytes - (granted - used) <= limit - drawn.get();
        }

        /** Records bytes taken, or with a negative number, given back. It never refuses. */
        public void add(long bytes) {
            used += bytes;
            long spare = granted - used;
            if (spare < 0 || spare > 2 * STEP) {
                drawn.addAndGet(STEP - spare);
                granted = used + STEP;
            }
        }

        /** Asks the other namespaces on this budget to free what has expired. */
        public void freeElsewhere() {
            closeCollectedAccounts();
            for (Account other : accounts) {
                Holder holder = other.get();
                if (!other.equals(this) && holder != null) {
                    holder.tryFreeExpired();
                }
            }
        }

        /** Gives everything back. The account must not be used afterwards. */
        public void close() {
            if (accounts.remove(this)) {
                drawn.addAndGet(-granted);
                clear();
            }
        }
    }
}
