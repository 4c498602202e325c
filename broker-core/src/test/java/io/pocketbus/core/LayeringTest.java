package io.pocketbus.core;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.pocketbus.ServiceBusClient;
import io.pocketbus.ServiceBusMessage;
import io.pocketbus.ServiceBusProcessor;
import io.pocketbus.ServiceBusReceivedMessage;
import io.pocketbus.ServiceBusReceiver;
import io.pocketbus.ServiceBusSender;
import io.pocketbus.admin.ServiceBusAdministrationClient;
import io.pocketbus.spi.Plumbing;
import io.pocketbus.spi.SystemScheduler;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Which part of broker-api and broker-core may use which. */
class LayeringTest {
    private static final String CORE_INTERNALS = "io.pocketbus.core.*..";

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.pocketbus");

    @Test
    void whatLiesBehindTheSpiSharesValuesWithItsCallersButNeverCallsThem() {
        noClasses()
                .that(resideInAnyPackage(CORE_INTERNALS, "io.pocketbus.spi.."))
                .and()
                .doNotBelongToAnyOf(Plumbing.class)
                .should()
                .dependOnClassesThat(belongToAnyOf(
                        Pocketbus.class,
                        VirtualTime.class,
                        ServiceBusClient.class,
                        ServiceBusSender.class,
                        ServiceBusReceiver.class,
                        ServiceBusReceivedMessage.class,
                        ServiceBusProcessor.class,
                        ServiceBusAdministrationClient.class))
                .check(PRODUCT);
    }

    @Test
    void neitherTheClientsNorTheEngineReadARealClock() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.pocketbus.core.time..")
                .and()
                .doNotBelongToAnyOf(SystemScheduler.class, Rules.class)
                .and()
                // They time a pause of the thread, which no rule can see.
                .haveNameNotMatching(".*\\.(NamespaceLock|BriefSpin)")
                .should()
                .callMethod(Instant.class, "now")
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .because("virtual time must govern everything in a namespace")
                .check(PRODUCT);
    }

    @Test
    void onlyJsonBodiesAndConfigurationFilesLoadJackson() {
        noClasses()
                .that()
                .resideOutsideOfPackages("io.pocketbus.core.config..", "io.pocketbus.internal.json")
                .and()
                // They only pass an application's mapper or type on.
                .doNotBelongToAnyOf(ServiceBusMessage.class, ServiceBusReceivedMessage.class)
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.fasterxml..")
                .check(PRODUCT);
    }

    @Test
    void theBehaviourSuiteUsesOnlyThePublicApi() {
        noClasses()
                .should()
                .dependOnClassesThat(resideInAnyPackage(CORE_INTERNALS, "io.pocketbus.internal.."))
                .because("it runs on every back end")
                .check(new ClassFileImporter().importPackages("io.pocketbus.behaviour"));
    }
}
