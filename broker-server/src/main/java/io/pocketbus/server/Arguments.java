package io.pocketbus.server;

import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import org.apache.commons.cli.CommandLine;
import org.apache.commons.cli.DefaultParser;
import org.apache.commons.cli.MissingArgumentException;
import org.apache.commons.cli.Option;
import org.apache.commons.cli.Options;
import org.apache.commons.cli.ParseException;
import org.apache.commons.cli.UnrecognizedOptionException;
import org.apache.commons.cli.help.HelpFormatter;
import org.apache.commons.cli.help.TextHelpAppendable;
import org.jspecify.annotations.Nullable;

/**
 * A parsed command line, which gives each option's value as the type that is asked for. The parser is Commons CLI,
 * because picocli takes a quarter of the server's start to load.
 */
final class Arguments {
    /** A mistake in the command line. */
    static final class Mistake extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Mistake(String problem) {
            super(problem + ". See --help.");
        }
    }

    private final Options options = new Options();
    private final CommandLine given;

    /** Parses the arguments. What follows a misspelt option may be a key, so a mistake names only the option. */
    Arguments(String... arguments) {
        for (ServerOption option : ServerOption.values()) {
            options.addOption(option.declaration());
        }
        try {
            given = DefaultParser.builder()
                    .setAllowPartialMatching(false)
                    .setStripLeadingAndTrailingQuotes(false)
                    .get()
                    .parse(options, arguments);
        } catch (UnrecognizedOptionException e) {
            String name = e.getOption().split("=", 2)[0];
            throw new Mistake(options.hasOption(name) ? name + " takes no value" : "Unknown option: '" + name + "'");
        } catch (MissingArgumentException e) {
            Option option = e.getOption();
            throw new Mistake("--%1$s needs its %2$s. Write --%1$s=%2$s if it starts with a dash"
                    .formatted(option.getLongOpt(), option.getArgName()));
        } catch (ParseException e) {
            throw new Mistake(String.valueOf(e.getMessage()));
        }
        if (!given.getArgList().isEmpty()) {
            throw new Mistake("An argument has no option before it, such as --config");
        }
    }

    boolean has(ServerOption option) {
        return given.hasOption(option.longName());
    }

    /** Returns the values of an option that may be repeated. */
    List<String> texts(ServerOption option) {
        return has(option) ? List.of(given.getOptionValues(option.longName())) : List.of();
    }

    /** Returns the value of an option that may be given once, or null. */
    @Nullable
    String text(ServerOption option) {
        List<String> texts = texts(option);
        if (texts.size() > 1) {
            throw new Mistake("--" + option.longName() + " may be given only once");
        }
        return texts.isEmpty() ? null : texts.get(0);
    }

    List<Integer> numbers(ServerOption option) {
        return texts(option).stream().map(text -> toNumber(option, text)).toList();
    }

    @Nullable
    Integer number(ServerOption option) {
        String text = text(option);
        return text == null ? null : toNumber(option, text);
    }

    @Nullable
    Path path(ServerOption option) {
        String text = text(option);
        // An unset variable in a script gives an empty path, which Java would take for the working directory.
        if ("".equals(text)) {
            throw expected(option, "a path", "");
        }
        try {
            return text == null ? null : Path.of(text);
        } catch (InvalidPathException e) {
            throw expected(option, "a path", e.getInput());
        }
    }

    /** Returns the constant that the option names, in any case, or the default if it is not given. */
    <E extends Enum<E>> E choice(ServerOption option, E byDefault) {
        String text = text(option);
        if (text == null) {
            return byDefault;
        }
        E[] choices = byDefault.getDeclaringClass().getEnumConstants();
        for (E choice : choices) {
            if (choice.name().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw expected(option, "one of " + Arrays.toString(choices).toLowerCase(Locale.ROOT), text);
    }

    /** Writes the table of options. */
    void printOptions(Appendable out) throws IOException {
        TextHelpAppendable text = new TextHelpAppendable(out);
        text.setMaxWidth(78);
        text.setIndent(0);
        HelpFormatter.builder()
                .setHelpAppendable(text)
                .setShowSince(false)
                .get()
                .printOptions(options);
    }

    private static int toNumber(ServerOption option, String text) {
        try {
            return Integer.parseInt(text);
        } catch (NumberFormatException e) {
            throw expected(option, "a whole number", text);
        }
    }

    private static Mistake expected(ServerOption option, String what, String found) {
        return new Mistake("--" + option.longName() + " must be " + what + ", but was '" + found + "'");
    }
}
