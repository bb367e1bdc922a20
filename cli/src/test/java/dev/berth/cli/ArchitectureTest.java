package dev.berth.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;

import org.junit.jupiter.api.Test;

/** The rules that Maven's module graph cannot hold. */
final class ArchitectureTest {
    private static final JavaClasses BERTH =
            new ClassFileImporter()
                    .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
                    .withImportOption(location -> !location.contains("/wire/"))
                    .importPackages("dev.berth");

    private static final String[] PURE = {"dev.berth.placement..", "dev.berth.scheduler.."};
    private static final String[] COMMANDS = {
        "dev.berth.cli.command..",
        "dev.berth.cli.condor..",
        "dev.berth.cli.instance..",
        "dev.berth.cli.job..",
        "dev.berth.cli.lease..",
        "dev.berth.cli.place..",
        "dev.berth.cli.project..",
        "dev.berth.cli.simulate..",
        "dev.berth.cli.slurm..",
        "dev.berth.cli.status..",
        "dev.berth.formats.."
    };

    /**
     * The files, environment, time zone, terminal and children of the process that the code runs
     * in.
     */
    private static final String OWN_PROCESS =
            "java\\.nio\\.(file|channels)\\..*|java\\.io\\.(File|RandomAccess|Console).*|java\\.net\\..*Socket.*"
                + "|java\\.lang\\.(Process|Runtime\\.).*|java\\.lang\\.System\\.(getenv|getProperty|exit|in|out|err|console)\\b.*"
                + "|java\\.time\\.ZoneId\\.systemDefault.*|java\\.time\\.(Local|Zoned|Offset)\\w+\\.now\\(\\)";

    private static DescribedPredicate<JavaAccess<?>> named(String pattern) {
        return DescribedPredicate.describe(
                pattern, access -> access.getTarget().getFullName().matches(pattern));
    }

    @Test
    void placementAndSchedulingHaveNoInputClockChanceOrThreads() {
        String impure =
                "java\\.time\\..*\\.now\\(.*|java\\.lang\\.System\\.(nanoTime|currentTimeMillis).*|java\\.lang\\.Thread\\..*"
                    + "|java\\.util\\.Random.*|java\\.lang\\.Math\\.random.*|java\\.util\\.concurrent\\.(Executor|CompletableFuture|ForkJoin).*";
        noClasses()
                .that()
                .resideInAnyPackage(PURE)
                .should()
                .accessTargetWhere(named(OWN_PROCESS + "|" + impure))
                .check(BERTH);
    }

    @Test
    void commandsReachTheOutsideOnlyThroughTheirCaller() {
        noClasses()
                .that()
                .resideInAnyPackage(COMMANDS)
                .should()
                .accessTargetWhere(named(OWN_PROCESS))
                .check(BERTH);
    }

    @Test
    void commandsReachTheControllerOnlyThroughTheProtocol() {
        noClasses()
                .that()
                .resideInAnyPackage(COMMANDS)
                .should()
                .dependOnClassesThat(
                        resideInAnyPackage(
                                "dev.berth.controller..",
                                "dev.berth.agent..",
                                "dev.berth.cli.daemon.."))
                .check(BERTH);
    }

    @Test
    void theCheckerSharesNothingWithTheSearch() {
        noClasses()
                .that()
                .haveNameMatching("dev\\.berth\\.placement\\.(\\w*Check\\w*|Given).*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("dev.berth.placement.search..")
                .check(BERTH);
    }

    @Test
    void theCommandPackagesHaveNoCycle() {
        slices().matching("dev.berth.cli.(*)..").should().beFreeOfCycles().check(BERTH);
    }
}
