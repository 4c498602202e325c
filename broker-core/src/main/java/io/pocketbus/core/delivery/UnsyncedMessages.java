package io.pocketbus.core.delivery;

import io.pocketbus.core.journal.Journal;

/**
 * Knows from which sequence number on a sub-queue's messages may have changes that are not yet on disk. A receive of an
 * earlier message then need not wait for other callers' syncs, which on a busy namespace never end.
 *
 * <p>It keeps two spans of operations, each with the lowest number that it touched. Changes go to the newer, which
 * becomes the older once that is on disk. So it may say yes a little too long, and never says no too soon.
 */
final class UnsyncedMessages {
    private long olderLowest = Long.MAX_VALUE;
    private long olderEnd;
    private long newerLowest = Long.MAX_VALUE;
    private long newerEnd;

    void noteChange(Journal journal, long sequenceNumber) {
        forgetWhatIsSynced(journal);
        newerLowest = Math.min(newerLowest, sequenceNumber);
        newerEnd = journal.currentOperation();
    }

    boolean mayInclude(Journal journal, long sequenceNumber) {
        forgetWhatIsSynced(journal);
        return sequenceNumber >= Math.min(olderLowest, newerLowest);
    }

    private void forgetWhatIsSynced(Journal journal) {
        if (journal.isDurable(olderEnd)) {
            olderLowest = journal.isDurable(newerEnd) ? Long.MAX_VALUE : newerLowest;
            olderEnd = newerEnd;
            newerLowest = Long.MAX_VALUE;
        }
    }
}
