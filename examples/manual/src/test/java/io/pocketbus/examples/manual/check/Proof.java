package io.pocketbus.examples.manual.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A test method and the rules that its {@code @Proves} annotation names, if it has one.
 *
 * @param file the source file
 * @param method the method's name
 * @param rules the rule ids
 */
record Proof(Path file, String method, List<String> rules) {
    private static final Pattern TEXT_BLOCK_OR_COMMENT =
            Pattern.compile("(?ms)\"\"\".*?\"\"\"|^ *(?:/\\*.*?\\*/|//[^\\n]*)");
    private static final Pattern METHOD =
            Pattern.compile("(?m)^ *(?:\\w+ )*(?:void|boolean|\\w+<Dynamic\\w+>) (\\w+)\\(");
    private static final Pattern TEST =
            Pattern.compile("(?m)^ *@(Test|ParameterizedTest|RepeatedTest|TestFactory|OnEachKind|Property|Example)\\b");
    private static final Pattern PROVES = Pattern.compile("(?m)^ *@Proves\\(([^)]*)\\)");
    private static final Pattern STRING = Pattern.compile("\"([^\"]*)\"");

    /** Finds the tests in a formatted source file. Reading sources reaches the modules that this one cannot load. */
    static List<Proof> in(Path file, String source) {
        String code = TEXT_BLOCK_OR_COMMENT.matcher(source).replaceAll("");
        List<Proof> proofs = new ArrayList<>();
        Matcher method = METHOD.matcher(code);
        for (int start = 0; method.find(); start = method.end()) {
            String annotations = code.substring(start, method.start());
            if (TEST.matcher(annotations).find()) {
                proofs.add(new Proof(file, method.group(1), rulesIn(annotations)));
            }
        }
        return proofs;
    }

    private static List<String> rulesIn(String annotations) {
        return PROVES.matcher(annotations)
                .results()
                .flatMap(proves -> STRING.matcher(proves.group(1)).results())
                .map(id -> id.group(1))
                .toList();
    }

    @Override
    public String toString() {
        return file.getFileName() + " " + method;
    }
}
