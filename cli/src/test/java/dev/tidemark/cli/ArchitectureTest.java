package dev.tidemark.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.tidemark");

  @Test
  void dependenciesPointOneWay() {
    layeredArchitecture()
        .consideringOnlyDependenciesInLayers()
        .layer("core")
        .definedBy("dev.tidemark.core..")
        .layer("job")
        .definedBy("dev.tidemark.job..")
        .layer("engine")
        .definedBy("dev.tidemark.engine..")
        .layer("formats")
        .definedBy("dev.tidemark.formats..")
        .layer("advisor")
        .definedBy("dev.tidemark.advisor..")
        .layer("kafka")
        .definedBy("dev.tidemark.kafka..")
        .layer("monitor")
        .definedBy("dev.tidemark.monitor..")
        .layer("jdbc")
        .definedBy("dev.tidemark.jdbc..")
        .whereLayer("jdbc")
        .mayOnlyAccessLayers("core", "job")
        .whereLayer("kafka")
        .mayOnlyAccessLayers("core", "job", "formats")
        .whereLayer("monitor")
        .mayOnlyAccessLayers("core", "job", "engine", "formats", "kafka")
        .whereLayer("advisor")
        .mayOnlyAccessLayers("core", "job", "engine")
        .whereLayer("core")
        .mayNotAccessAnyLayer()
        .whereLayer("job")
        .mayOnlyAccessLayers("core")
        .whereLayer("engine")
        .mayOnlyAccessLayers("core", "job")
        .whereLayer("formats")
        .mayOnlyAccessLayers("core", "job")
        .check(CLASSES);
  }

  @Test
  void packagesFormNoCycles() {
    slices().matching("dev.tidemark.(**)").should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theCoreNeedsOnlyTheJdk() {
    classes()
        .that()
        .resideInAPackage("dev.tidemark.core..")
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage("dev.tidemark.core..", "java..", "org.jspecify..")
        .check(CLASSES);
  }

  @Test
  void oneClassReadsTheSystemClock() {
    noClasses()
        .that()
        .doNotHaveSimpleName("MonotonicClock")
        .should()
        .callMethod(System.class, "currentTimeMillis")
        .orShould()
        .callMethod(System.class, "nanoTime")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(CLASSES);
  }
}
