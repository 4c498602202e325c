package io.pocketbus.fuzz;

import static io.pocketbus.fuzz.Choices.check;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.pocketbus.core.Pocketbus;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.function.Supplier;

/** A configuration file is refused by its name, or gives a namespace whose own file reads back the same. */
public final class ConfigFuzzer {
    private static final Path FILE = temporaryFile();
    private static final String NAMES = "a|b|c|A|a/b|$Default|sb://host/a|";
    private static final String DURATIONS =
            "PT30S|PT5M|P7D|PT5S|P10675199DT2H48M5.4775807S|P1Y|-PT1S|PT0.000000001S|P99999999999999D|00:00:30";
    private static final String SCALARS =
            "1|0|-1|1024|2048|1.5|1e400|-0.0|99999999999999999999|true|false|null|[]|{}|\"1\"|\"true\"";

    private final Choices choices;

    private ConfigFuzzer(byte[] data) {
        choices = new Choices(data);
    }

    public static void fuzzerTestOneInput(byte[] data) {
        ConfigFuzzer fuzzer = new ConfigFuzzer(data);
        String written;
        try {
            written = readAndWrite(fuzzer.choices.damaged(fuzzer.file()));
        } catch (IllegalArgumentException | UncheckedIOException refusal) {
            check(refusal.getMessage().contains(FILE.getFileName().toString()), "the file is not named in " + refusal);
            Outcomes.note("refused");
            return;
        }
        check(readAndWrite(written.getBytes(UTF_8)).equals(written), "this reads back differently: " + written);
        Outcomes.note("read back");
    }

    private static String readAndWrite(byte[] file) {
        try {
            // Some file systems write a file out at once if it is cut to nothing and filled again.
            Files.delete(FILE);
            Files.write(FILE, file, StandardOpenOption.CREATE_NEW);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
        try (Pocketbus bus = Pocketbus.builder().config(FILE).build()) {
            return bus.configJson();
        }
    }

    private String file() {
        Supplier<String> rule =
                () -> "{\"Name\":" + text(NAMES) + ",\"Properties\":{" + choices.several(2, ",", this::rulePart) + "}}";
        Supplier<String> subscription = () -> entity(list("Rules", rule));
        return "{\"UserConfig\":{\"Namespaces\":[{\"Name\":" + text("shop") + list("Queues", () -> entity(""))
                + list("Topics", () -> entity(list("Subscriptions", subscription))) + "}]}}";
    }

    private String entity(String children) {
        return "{\"Name\":" + text(NAMES) + ",\"Properties\":{" + choices.several(2, ",", this::setting) + "}"
                + children + "}";
    }

    private String setting() {
        return switch (choices.below(4)) {
            case 0 ->
                text("DefaultMessageTimeToLive|LockDuration|AutoDeleteOnIdle|DuplicateDetectionHistoryTimeWindow") + ":"
                        + text(DURATIONS);
            case 1 -> text("ForwardTo|ForwardDeadLetteredMessagesTo|UserMetadata") + ":" + text(NAMES);
            case 2 -> "\"Status\":" + text("Active|Disabled|SendDisabled|ReceiveDisabled|Creating");
            default ->
                text(
                                "MaxDeliveryCount|MaxSizeInMegabytes|MaxMessageSizeInKilobytes|RequiresSession|EnablePartitioning|RequiresDuplicateDetection|DeadLetteringOnFilterEvaluationExceptions")
                        + ":" + choices.word(SCALARS);
        };
    }

    private String rulePart() {
        return switch (choices.below(4)) {
            case 0 ->
                "\"SqlFilter\":{\"SqlExpression\":" + text("1=1|1=0|a=@a|a LIKE 'b%'") + ",\"Parameters\":" + values()
                        + "}";
            case 1 ->
                "\"CorrelationFilter\":{" + text("Label|To|SessionId") + ":" + text(NAMES) + ",\"Properties\":"
                        + values() + "}";
            case 2 ->
                "\"Action\":{\"SqlExpression\":" + text("SET a=1|REMOVE a|SET a=@a|") + ",\"Parameters\":" + values()
                        + "}";
            default -> "\"FilterType\":" + text("Sql|Correlation");
        };
    }

    private String values() {
        Supplier<String> typed = () -> "{\"Type\":" + text("Long|Double|Instant|Duration") + ",\"Value\":"
                + text("1|NaN|Infinity|2030-01-01T00:00:00Z|+1000000000-12-31T23:59:59Z|" + DURATIONS) + "}";
        return "{"
                + choices.several(
                        2, ",", () -> text("@a|@A|a|") + ":" + (choices.oneIn(2) ? typed.get() : choices.word(SCALARS)))
                + "}";
    }

    private String list(String key, Supplier<String> item) {
        return ",\"" + key + "\":[" + choices.several(2, ",", item) + "]";
    }

    private String text(String words) {
        return choices.oneIn(30) ? choices.word(SCALARS) : '"' + choices.word(words) + '"';
    }

    private static Path temporaryFile() {
        try {
            Path file = Files.createTempFile("Config", ".json");
            file.toFile().deleteOnExit();
            return file;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
