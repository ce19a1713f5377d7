package io.evenkeel.state;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

class PurityTest {
    private static final JavaClasses MODULE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.evenkeel.state");

    @Test
    void knowsOnlyTheMessagesAndTheJdk() {
        classes()
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "io.evenkeel.state..",
                        "io.evenkeel.proto..",
                        "com.google.protobuf..",
                        "org.jspecify..",
                        "java..",
                        "")
                .check(MODULE);
    }

    @Test
    void hasNoThreadClockRandomNumberOrIo() {
        noClasses()
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(lang\\.(Thread.*|Runtime|Process.*)|util\\.(concurrent|random)\\..*|.*Random|util\\.(Date|Timer|UUID)"
                                + "|time\\.(?!Duration).*|io\\.(?!IOException).*|nio\\.(file|channels)\\..*|net\\..*)")
                .check(MODULE);
        noCallTo("java\\.lang\\.(System\\.(?!arraycopy)|Math\\.random).*");
    }

    @Test
    void usesNothingThatDiffersBetweenJvms() {
        noClasses()
                .that()
                .doNotHaveSimpleName("ByNode")
                .should()
                .dependOnClassesThat()
                .haveNameMatching("java\\.util\\.(Identity|Weak)?Hash(Map|Set)")
                .check(MODULE);
        noCallTo("java\\.lang\\.Math\\.(exp|expm1|log|log10|log1p|pow|sin|cos|tan|hypot|cbrt)\\(.*");
        noCallTo("java\\.lang\\.(Double\\.toString|String\\.(format|formatted)\\(|String\\.valueOf\\(double).*");
        noCallTo("java\\.util\\.stream\\.DoubleStream\\.(sum|average).*");
    }

    @Test
    void keepsNoGlobalState() {
        fields().that().areStatic().should().beFinal().check(MODULE);
    }

    @Test
    void policiesCannotReachTheStateThatActsOnTheirVerdicts() {
        noClasses()
                .that()
                .resideInAnyPackage("..policy", "..settings")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.evenkeel.state", "..replay")
                .check(MODULE);
    }

    private static void noCallTo(String method) {
        noClasses()
                .should()
                .accessTargetWhere(DescribedPredicate.describe(
                        method, access -> access.getTarget().getFullName().matches(method)))
                .check(MODULE);
    }
}
