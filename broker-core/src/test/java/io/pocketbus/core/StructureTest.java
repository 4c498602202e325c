package io.pocketbus.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** The shape of broker-core's internal packages: one direction between them, and no large knot within one. */
class StructureTest {
    private static final String CORE = "io.pocketbus.core.";
    private static final int MOST_CLASSES_IN_A_CYCLE = 8;

    /** The engine from the top down. Each may use those after it. */
    private static final List<String> ENGINE =
            List.of("engine", "hooks", "routing", "entity", "delivery", "runtime", "policy", "memory", "collect");

    private static final List<JavaClass> INTERNALS = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests()).importPackages("io.pocketbus.core").stream()
                    .filter(StructureTest::isInternal)
                    .toList();

    @Test
    void noInternalPackagesDependOnEachOtherInACircle() {
        Map<String, Set<String>> uses = graphOf(StructureTest::packageOf);

        assertThat(uses.get("engine")).contains("routing");
        assertThat(cyclesIn(uses)).isEmpty();
    }

    @Test
    void theEnginesPackagesUseOnlyThoseBelowThem() {
        Map<String, Set<String>> uses = graphOf(StructureTest::packageOf);
        for (int i = 0; i < ENGINE.size(); i++) {
            List<String> allowed = new ArrayList<>(ENGINE.subList(i, ENGINE.size()));
            allowed.addAll(List.of("time", "rules", "rules.sql", "journal", "text"));

            assertThat(uses.get(ENGINE.get(i)))
                    .as("what %s uses", ENGINE.get(i))
                    .isSubsetOf(allowed);
        }
    }

    @Test
    void rulesTimeStorageAndDiscoveryStandAlone() {
        Map<String, Set<String>> uses = graphOf(StructureTest::packageOf);

        assertThat(uses.get("rules")).isSubsetOf("rules", "rules.sql");
        assertThat(uses.get("time")).isSubsetOf("time", "collect");
        assertThat(uses.get("hooks")).isSubsetOf("hooks", "time");
        assertThat(uses.get("journal")).isSubsetOf("journal");
        assertThat(uses.get("store")).isSubsetOf("store", "journal", "collect");
        assertThat(uses.get("text")).isSubsetOf("text");
        assertThat(uses.get("discovery")).isSubsetOf("discovery");
    }

    @Test
    void onlyWhatAppliesOrExportsAConfigurationTouchesTheEngine() {
        Map<String, Set<String>> uses =
                graphOf(type -> packageOf(type).equals("config") ? sourceFileOf(type) : packageOf(type));
        uses.entrySet()
                .removeIf(use -> !use.getKey().startsWith("config.") || Collections.disjoint(use.getValue(), ENGINE));

        assertThat(uses)
                .containsOnlyKeys("config.ConfigFile", "config.Topology", "config.Declarer", "config.Reconciler");
    }

    @Test
    void noCycleHasMoreThanEightClasses() {
        Set<Set<String>> cycles = cyclesIn(graphOf(StructureTest::sourceFileOf));

        assertThat(cycles)
                .isNotEmpty()
                .allSatisfy(cycle -> assertThat(cycle).hasSizeLessThanOrEqualTo(MOST_CLASSES_IN_A_CYCLE));
    }

    @Test
    void theEnginesStateIsPrivate() {
        assertThat(INTERNALS.stream()
                        .filter(type -> ENGINE.contains(packageOf(type))
                                && !type.getModifiers().contains(JavaModifier.PRIVATE))
                        .flatMap(type -> type.getFields().stream())
                        .filter(field -> Collections.disjoint(
                                field.getModifiers(),
                                Set.of(JavaModifier.PRIVATE, JavaModifier.STATIC, JavaModifier.SYNTHETIC))))
                .isEmpty();
    }

    private static Map<String, Set<String>> graphOf(Function<JavaClass, String> node) {
        Map<String, Set<String>> uses = new TreeMap<>();
        for (JavaClass type : INTERNALS) {
            Set<String> used = uses.computeIfAbsent(node.apply(type), key -> new TreeSet<>());
            type.getDirectDependenciesFromSelf().stream()
                    .map(dependency -> dependency.getTargetClass().getBaseComponentType())
                    .filter(StructureTest::isInternal)
                    .forEach(target -> used.add(node.apply(target)));
        }
        return uses;
    }

    /** Returns the groups of two or more nodes in which each can reach every other. */
    private static Set<Set<String>> cyclesIn(Map<String, Set<String>> uses) {
        Map<String, Set<String>> reach = new HashMap<>();
        uses.keySet().forEach(node -> reach.put(node, reachableFrom(node, uses, new TreeSet<>())));
        Set<Set<String>> cycles = new HashSet<>();
        reach.forEach((node, reached) -> {
            Set<String> cycle = new TreeSet<>(reached);
            cycle.removeIf(other -> !reach.get(other).contains(node));
            if (cycle.size() > 1) {
                cycles.add(cycle);
            }
        });
        return cycles;
    }

    private static Set<String> reachableFrom(String node, Map<String, Set<String>> uses, Set<String> seen) {
        if (seen.add(node)) {
            uses.get(node).forEach(next -> reachableFrom(next, uses, seen));
        }
        return seen;
    }

    private static boolean isInternal(JavaClass type) {
        return type.getPackageName().startsWith(CORE);
    }

    private static String packageOf(JavaClass type) {
        return type.getPackageName().substring(CORE.length());
    }

    /** A nested class counts as part of the one around it. */
    private static String sourceFileOf(JavaClass type) {
        return type.getName().substring(CORE.length()).replaceFirst("\\$.*", "");
    }
}
