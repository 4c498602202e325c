package io.pocketbus.core.policy;

import io.pocketbus.MessagingEntityNotFoundException;
import io.pocketbus.admin.RuleProperties;
import io.pocketbus.core.text.EditDistance;
import io.pocketbus.spi.EntityPath;
import java.util.Comparator;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.stream.Stream;

/** Which names are legal (ENT-2), and what to say of one that names nothing (ENT-5). */
public final class Names {
    /** Names ignore case (ENT-3). The JDK's order would take the Turkish ı and İ for i, and hide a conversion in the wrong locale. */
    public static final Comparator<String> ORDER = new IgnoringAsciiCase();

    private static final int MAX_ENTITY_LENGTH = 260;
    private static final int MAX_CHILD_LENGTH = 50;
    /** How far to look, each way in the alphabet, for the name that was meant. */
    private static final int NEIGHBOURS = 64;

    private Names() {}

    public static void checkQueueOrTopic(String name) {
        check("queue or topic", name, MAX_ENTITY_LENGTH, ".-_/~");
        if (EntityPath.parse(name).subscription() != null) {
            throw new IllegalArgumentException("The name '" + name + "' is the path of a subscription, so no queue or"
                    + " topic can have it. Use createSubscription, or rename the 'subscriptions' segment.");
        }
    }

    public static void checkSubscription(String name) {
        checkChild("subscription", name);
    }

    public static void checkRule(String name) {
        checkChild("rule", name);
    }

    /**
     * Returns what has the name, or throws with the nearest name that exists.
     *
     * @param parent what comes before the name in its path
     */
    public static <T> T lookUp(NavigableMap<String, T> existing, String parent, String name) {
        T found = existing.get(name);
        if (found == null) {
            throw notFound(parent + name, suggestion(name, existing.navigableKeySet()));
        }
        return found;
    }

    /** The official SDKs recognise a missing entity by the wording of the first sentence. */
    public static MessagingEntityNotFoundException notFound(String path, String advice) {
        return new MessagingEntityNotFoundException(
                "The messaging entity '" + shorten(path) + "' could not be found. " + advice);
    }

    public static MessagingEntityNotFoundException deleted(String path) {
        return notFound(path, "It has been deleted, or was never created.");
    }

    public static String shorten(String text) {
        int limit = 2 * MAX_ENTITY_LENGTH;
        return text.length() <= limit ? text : text.substring(0, limit) + "...";
    }

    /** Escapes what could start a new line of a log or steer a terminal. */
    public static String plain(String text) {
        StringBuilder plain = new StringBuilder(text.length());
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (Character.isISOControl(c) || c == '\u2028' || c == '\u2029') {
                plain.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
            } else {
                plain.append(c);
            }
        }
        return plain.toString();
    }

    private static void checkChild(String kind, String name) {
        if (!name.equalsIgnoreCase(RuleProperties.DEFAULT_RULE_NAME)) {
            check(kind, name, MAX_CHILD_LENGTH, ".-_");
        }
    }

    private static String suggestion(String name, NavigableSet<String> existing) {
        String wanted = shorten(name).toLowerCase(Locale.ROOT);
        return Stream.concat(
                        existing.headSet(name, false).descendingSet().stream().limit(NEIGHBOURS),
                        existing.tailSet(name, true).stream().limit(NEIGHBOURS))
                .map(other -> new Candidate(other, EditDistance.between(wanted, other.toLowerCase(Locale.ROOT))))
                .min(Comparator.comparingInt(Candidate::distance))
                .map(nearest -> "Create it first, or did you mean '" + nearest.name() + "'?")
                .orElse("Create it first.");
    }

    private static void check(String kind, String name, int maxLength, String punctuation) {
        boolean legal = name.length() <= maxLength && !name.startsWith("/") && !name.endsWith("/");
        boolean hasLetterOrDigit = false;
        for (int i = 0; legal && i < name.length(); i++) {
            char c = name.charAt(i);
            boolean letterOrDigit = c < 128 && Character.isLetterOrDigit(c);
            hasLetterOrDigit |= letterOrDigit;
            legal = letterOrDigit || punctuation.indexOf(c) >= 0;
        }
        if (!legal || !hasLetterOrDigit) {
            throw new IllegalArgumentException("The name of a " + kind + " must be 1 to " + maxLength
                    + " ASCII letters,"
                    + " digits and " + String.join(" ", punctuation.split("")) + ", with at least one letter or digit"
                    + " and no / at either end, but was '" + shorten(name) + "'.");
        }
    }

    private static final class IgnoringAsciiCase implements Comparator<String> {
        @Override
        public int compare(String a, String b) {
            for (int i = 0; i < a.length() && i < b.length(); i++) {
                int difference = folded(a.charAt(i)) - folded(b.charAt(i));
                if (difference != 0) {
                    return difference;
                }
            }
            return a.length() - b.length();
        }

        private static int folded(char c) {
            return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c;
        }
    }

    private record Candidate(String name, int distance) {}
}
