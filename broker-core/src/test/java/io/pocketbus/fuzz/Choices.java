package io.pocketbus.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a fuzzer's bytes as choices, so that a target gets past the syntax without a corpus. At the end, all are 0. */
public final class Choices {
    private static final Map<String, List<String>> WORDS = new ConcurrentHashMap<>();

    private final ByteBuffer data;

    public Choices(byte[] data) {
        this.data = ByteBuffer.wrap(data);
    }

    public static void check(boolean holds, String otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise);
        }
    }

    /**
     * Runs a target on inputs that are the same each time, which keeps it working between fuzzing runs. Returns the
     * {@link Outcomes} that they reached.
     */
    public static Set<String> runSeeded(int rounds, Consumer<byte[]> target) {
        Random random = new Random(7);
        for (int round = 0; round < rounds; round++) {
            byte[] input = new byte[random.nextInt(200)];
            random.nextBytes(input);
            target.accept(input);
        }
        return Outcomes.take().keySet();
    }

    public int below(int bound) {
        return data.hasRemaining() ? Byte.toUnsignedInt(data.get()) % bound : 0;
    }

    public boolean oneIn(int odds) {
        return below(odds) == odds - 1;
    }

    public <T> T oneOf(List<T> values) {
        return values.get(below(values.size()));
    }

    public byte[] bytes(int most) {
        byte[] bytes = new byte[Math.min(below(most + 1), data.remaining())];
        data.get(bytes);
        return bytes;
    }

    /** Returns one of the words, which are separated by {@code |}; now and then any text, or two of these together. */
    public String word(String words) {
        String word = oneIn(8)
                ? new String(bytes(40), UTF_8)
                : oneOf(WORDS.computeIfAbsent(words, all -> List.of(all.split("\\|", -1))));
        return oneIn(12) ? word + word(words) : word;
    }

    public String several(int most, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(below(most + 1)).collect(Collectors.joining(separator));
    }

    /** Returns the text in UTF-8, now and then with a piece replaced by any bytes. */
    public byte[] damaged(String text) {
        return damaged(text.getBytes(UTF_8));
    }

    public byte[] damaged(byte[] whole) {
        return oneIn(6) ? edited(whole) : whole;
    }

    /** Replaces a piece with any bytes. Mostly it is short and keeps its size, which leaves the lengths around it true. */
    public byte[] edited(byte[] whole) {
        int from = (below(256) * 256 + below(256)) % (whole.length + 1);
        byte[] piece = bytes(oneIn(4) ? 255 : 5);
        int to = Math.min(whole.length, from + (oneIn(4) ? below(256) : piece.length));
        return joined(Arrays.copyOf(whole, from), piece, Arrays.copyOfRange(whole, to, whole.length));
    }

    public static byte[] joined(byte[]... parts) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            out.writeBytes(part);
        }
        return out.toByteArray();
    }
}
