package io.pocketbus.examples.manual.check;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Compares the rules in {@code docs/semantics} with the tests that name them. */
final class Reference {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| ([A-Z]+-\\d+) \\|.*");
    private static final Pattern TEST_LINK = Pattern.compile("]\\((\\S+\\.java)(?: \"(\\w+)\")?\\)");

    private final List<Rule> rules = new ArrayList<>();
    private final List<Proof> proofs = new ArrayList<>();

    private record Rule(String id, Path page, String row) {}

    Reference(Repository repository) {
        repository
                .endingIn(".md")
                .filter(page -> page.getParent().endsWith("docs/semantics"))
                .forEach(page -> ROW.matcher(Repository.read(page))
                        .results()
                        .forEach(row -> rules.add(new Rule(row.group(1), page, row.group()))));
        repository.endingIn(".java").forEach(file -> proofs.addAll(Proof.in(file, Repository.read(file))));
    }

    List<String> ruleIds() {
        return rules.stream().map(Rule::id).toList();
    }

    /** The rules that link to no test, or to one that does not name them. */
    List<String> unprovenRules() {
        return rules.stream().filter(rule -> !isProven(rule)).map(Rule::id).toList();
    }

    /** The ids that tests name and the reference lacks, each after its test. */
    List<String> unknownRules() {
        Set<String> known = Set.copyOf(ruleIds());
        return proofs.stream()
                .flatMap(proof ->
                        proof.rules().stream().filter(id -> !known.contains(id)).map(id -> proof + ": " + id))
                .toList();
    }

    /** The tests of the behaviour suite that name no rule. */
    List<String> testsWithoutARule() {
        return proofs.stream()
                .filter(proof -> proof.file().getParent().endsWith("io/pocketbus/behaviour"))
                .filter(proof -> proof.rules().isEmpty())
                .map(Proof::toString)
                .toList();
    }

    private boolean isProven(Rule rule) {
        var links = TEST_LINK.matcher(rule.row()).results().toList();
        return !links.isEmpty()
                && links.stream()
                        .allMatch(link ->
                                names(rule.page().resolveSibling(link.group(1)).normalize(), link.group(2), rule.id()));
    }

    private boolean names(Path file, String method, String rule) {
        return proofs.stream()
                .anyMatch(proof -> proof.rules().contains(rule)
                        && proof.file().equals(file)
                        && proof.method().equals(method));
    }
}
