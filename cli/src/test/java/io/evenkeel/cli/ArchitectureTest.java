package io.evenkeel.cli;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.domain.JavaType;
import com.tngtech.archunit.core.domain.properties.HasModifiers;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Clock;
import java.time.InstantSource;
import java.util.List;
import java.util.Timer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The arrows between modules and packages. It lives here because the command has every module on its class path. */
class ArchitectureTest {
    private static final String PROTO = "io.evenkeel.proto..";
    private static final String STATE = "io.evenkeel.state..";
    private static final String CLIENT = "io.evenkeel.client..";
    private static final String PROTOCOL = "io.evenkeel.internal.protocol..";
    private static final String CLI = "io.evenkeel.cli..";
    private static final String[] NODE = {"io.evenkeel", "io.evenkeel.internal..", "io.evenkeel.testing.."};

    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .withImportOption(location -> !location.contains("/io/evenkeel/proto/"))
            .importPackages("io.evenkeel");

    @Test
    void stateMachineKnowsOnlyTheProtos() {
        classes()
                .that()
                .resideInAPackage(STATE)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(STATE, PROTO, "com.google.protobuf..", "java..", "org.jspecify..")
                .check(PRODUCT);
    }

    @Test
    void clientKnowsNothingOfTheNode() {
        noClasses()
                .that()
                .resideInAPackage(CLIENT)
                .should()
                .dependOnClassesThat(resideInAnyPackage(NODE).or(resideInAnyPackage(STATE, CLI)))
                .check(PRODUCT);
    }

    @Test
    void onlyOnePackageKnowsRatis() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.evenkeel.internal.ratis..")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.apache.ratis..")
                .check(PRODUCT);
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("io.evenkeel.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void decisionsHaveNoThreadClockOrSocket() {
        noClasses()
                .that()
                .resideInAnyPackage(PROTOCOL, STATE)
                .should()
                .dependOnClassesThat(belongToAnyOf(Thread.class, Timer.class, Clock.class, InstantSource.class)
                        .or(resideInAnyPackage("java.util.concurrent", "java.util.concurrent.locks"))
                        .or(resideInAnyPackage("java.net..", "java.nio.channels..", "java.nio.file.."))
                        .or(resideInAnyPackage("io.grpc..", "io.netty..")))
                .orShould()
                .accessTargetWhere(named("java\\.lang\\.System\\.(nanoTime|currentTimeMillis)|java\\.time\\..*\\.now"
                        + "|java\\.lang\\.(Strict)?Math\\.random|.*\\.parallel(Stream)?"))
                .check(PRODUCT);
    }

    @Test
    void stateMachineDrawsNoRandomNumber() {
        noClasses()
                .that()
                .resideInAPackage(STATE)
                .should()
                .accessTargetWhere(named("java\\..*[Rr]andom.*"))
                .check(PRODUCT);
    }

    @Test
    void onlyTheCommandTakesChargeOfTheJvm() {
        noClasses()
                .that()
                .resideOutsideOfPackage(CLI)
                .should()
                .accessTargetWhere(named("java\\.lang\\.(System\\.(exit|out|err|set.*)"
                        + "|Runtime\\.(exit|halt|addShutdownHook)|Thread\\.setDefaultUncaughtExceptionHandler)"))
                .orShould()
                .dependOnClassesThat()
                .resideInAnyPackage(CLI, "picocli..", "org.yaml..", "org.slf4j.simple..")
                .check(PRODUCT);
    }

    @Test
    void publicSignaturesShowOnlyTheJdkDropwizardAndTheApiItself() {
        List<String> shown = PRODUCT.that(resideInAnyPackage("io.evenkeel", "io.evenkeel.testing")).stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(type -> signatures(type)
                        .flatMap(part -> part.getAllInvolvedRawTypes().stream())
                        .map(JavaClass::getBaseComponentType)
                        .filter(part -> !part.isPrimitive())
                        .map(part -> type.getSimpleName() + " shows " + part.getName()))
                .toList();

        assertThat(shown)
                .contains("Builder shows io.evenkeel.LeaderWork")
                .allMatch(line ->
                        line.matches(".* shows (java\\.|com\\.codahale\\.|io\\.evenkeel\\.(testing\\.)?[A-Z]).*"));
    }

    private static Stream<? extends JavaType> signatures(JavaClass type) {
        Stream<JavaType> ofCode = type.getCodeUnits().stream()
                .filter(ArchitectureTest::isVisible)
                .flatMap(unit -> Stream.of(
                                unit.getParameterTypes(), unit.getExceptionTypes(), List.of(unit.getReturnType()))
                        .flatMap(List::stream));
        Stream<JavaType> ofFields =
                type.getFields().stream().filter(ArchitectureTest::isVisible).map(field -> field.getType());
        return Stream.of(ofCode, ofFields, type.getSuperclass().stream(), type.getInterfaces().stream())
                .flatMap(types -> types);
    }

    private static boolean isVisible(HasModifiers element) {
        return element.getModifiers().contains(JavaModifier.PUBLIC)
                || element.getModifiers().contains(JavaModifier.PROTECTED);
    }

    private static DescribedPredicate<JavaAccess<?>> named(String pattern) {
        return DescribedPredicate.describe(
                "the target matches " + pattern,
                access -> (access.getTargetOwner().getName() + "." + access.getName()).matches(pattern));
    }
}
