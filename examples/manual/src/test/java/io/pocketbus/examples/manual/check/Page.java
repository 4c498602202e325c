package io.pocketbus.examples.manual.check;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The parts of a Markdown page that can go stale. */
record Page(String markdown) {
    private static final Pattern FENCE = Pattern.compile("(?ms)^ *```(\\w*)[^\\n]*\\n(.*?)^ *```");
    private static final Pattern CODE_SPAN = Pattern.compile("`[^`\\n]*`");
    private static final Pattern LINK = Pattern.compile("]\\(([^)\\s]+)[^)]*\\)");
    private static final Pattern HEADING = Pattern.compile("(?m)^#+ +(.*)$");
    private static final Pattern ABSOLUTE = Pattern.compile("^[a-z]+:");

    List<String> javaBlocks() {
        return FENCE.matcher(markdown)
                .results()
                .filter(fence -> fence.group(1).equals("java"))
                .map(fence -> fence.group(2))
                .toList();
    }

    List<String> relativeLinks() {
        return LINK.matcher(CODE_SPAN.matcher(prose()).replaceAll(""))
                .results()
                .map(link -> link.group(1))
                .filter(ABSOLUTE.asPredicate().negate())
                .toList();
    }

    /** The anchors that GitHub gives the headings. */
    List<String> anchors() {
        return HEADING.matcher(prose())
                .results()
                .map(heading -> heading.group(1).strip().toLowerCase(Locale.ROOT))
                .map(title -> title.replaceAll("[^\\p{L}\\p{N} _-]", "").replace(' ', '-'))
                .toList();
    }

    private String prose() {
        return FENCE.matcher(markdown).replaceAll("");
    }
}
