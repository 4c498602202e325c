package io.pocketbus.explorer.web;

import com.fasterxml.jackson.databind.JsonNode;
import io.pocketbus.amqp.web.WebStream;
import io.pocketbus.explorer.json.Json;
import java.time.Duration;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Answers that arrive as one JSON value a line. A source is asked for its next line only while its reader keeps up, so
 * a slow reader gets fewer lines and nothing piles up for it.
 */
public final class Streams {
    private static final int MOST_OPEN = 64;

    private final Semaphore places = new Semaphore(MOST_OPEN);
    private final ScheduledThreadPoolExecutor threads = new ScheduledThreadPoolExecutor(2, task -> {
        Thread thread = new Thread(task, "pocketbus-explorer");
        thread.setDaemon(true);
        return thread;
    });

    /** The threads end by themselves once no stream is open, so there is nothing to close. */
    public Streams() {
        threads.setKeepAliveTime(1, TimeUnit.SECONDS);
        threads.allowCoreThreadTimeOut(true);
    }

    /** Answers with the source's lines, until it has no more or the reader goes away. */
    public void open(Call call, Duration pause, Source source) {
        if (!places.tryAcquire()) {
            throw new Refusal(429, MOST_OPEN + " streams and searches are open already. Close a tab of the explorer.");
        }
        Pump pump = new Pump(call.stream(), pause, source);
        call.onAbandoned(() -> pump.abandoned = true);
        threads.execute(pump);
    }

    /** Makes the lines of one answer. One thread at a time calls it. */
    public interface Source {
        /** Returns the next line, or null if there is nothing new to tell. */
        @Nullable
        JsonNode next();

        default boolean isDone() {
            return false;
        }
    }

    private final class Pump implements Runnable {
        private final WebStream stream;
        private final Duration pause;
        private final Source source;
        private volatile boolean abandoned;

        Pump(WebStream stream, Duration pause, Source source) {
            this.stream = stream;
            this.pause = pause;
            this.source = source;
        }

        @Override
        public void run() {
            boolean goesOn = false;
            try {
                JsonNode line = !abandoned && stream.isWritable() ? source.next() : null;
                if (line != null) {
                    stream.write(Json.line(line));
                }
                goesOn = !abandoned && !source.isDone();
            } catch (RuntimeException failure) {
                stream.write(Json.line(
                        Json.object().set("problem", Refusal.of(failure).toJson())));
            } finally {
                if (goesOn) {
                    var unused = threads.schedule(this, pause.toNanos(), TimeUnit.NANOSECONDS);
                } else {
                    places.release();
                    stream.close();
                }
            }
        }
    }
}
