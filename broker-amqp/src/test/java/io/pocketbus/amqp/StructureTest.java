package io.pocketbus.amqp;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import org.junit.jupiter.api.Test;

/** The endpoint's packages depend in one direction, and its links form no ring. */
class StructureTest {
    private static final JavaClasses ENDPOINT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.pocketbus.amqp");

    @Test
    void noPackagesDependOnEachOtherInACircle() {
        slices().matching("io.pocketbus.amqp.(*)..").should().beFreeOfCycles().check(ENDPOINT);
    }

    @Test
    void amongLinksOnlyThePartsOfOneKnowEachOther() {
        slices().assignedFrom(new LinkSourceFiles())
                .should()
                .beFreeOfCycles()
                .ignoreDependency(simpleName("Feed").or(simpleName("Settler")), simpleName("ConsumerLink"))
                .ignoreDependency(simpleName("ReplyLinks"), simpleName("ReplyLink"))
                .check(ENDPOINT);
    }

    private static final class LinkSourceFiles implements SliceAssignment {
        @Override
        public SliceIdentifier getIdentifierOf(JavaClass type) {
            return type.getPackageName().matches("io\\.pocketbus\\.amqp\\.(context|links|management)")
                    ? SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""))
                    : SliceIdentifier.ignore();
        }

        @Override
        public String getDescription() {
            return "the source files of the links";
        }
    }
}
