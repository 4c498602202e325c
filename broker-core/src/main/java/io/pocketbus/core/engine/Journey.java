package io.pocketbus.core.engine;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What a message brings from the entities it has passed through.
 *
 * @param hops how often it has been forwarded (FWD-6)
 * @param timeToLive what the last entity left of its time to live, if one has had a say
 * @param deadLetterSource where it was dead-lettered, if it is a forwarded dead letter (FWD-10)
 * @param undeliveredTo where it was sent, if it is a send-via transfer that failed (TXN-8)
 */
record Journey(
        int hops,
        @Nullable Duration timeToLive,
        @Nullable String deadLetterSource,
        @Nullable String undeliveredTo) {
    static final Journey DIRECT = new Journey(0, null, null);
    static final Journey SENT_VIA = new Journey(1, null, null);

    Journey(int hops, @Nullable Duration timeToLive, @Nullable String deadLetterSource) {
        this(hops, timeToLive, deadLetterSource, null);
    }
}
