package io.pocketbus.core;

import io.pocketbus.core.store.Disk;
import io.pocketbus.core.store.Tuning;

/** Lets the tests of other packages put a namespace on a disk of their own. */
public final class StorageAccess {
    /** Makes a few messages enough for records in several parts, and for snapshots. */
    public static final Tuning TINY = new Tuning(512, 2048);

    /** Takes snapshots as often, with records of a usual size. */
    public static final Tuning SMALL = new Tuning(1 << 16, 2048);

    private StorageAccess() {}

    public static Pocketbus.Builder on(Disk disk, Tuning tuning) {
        return Pocketbus.builder().storage(() -> disk, tuning);
    }
}
